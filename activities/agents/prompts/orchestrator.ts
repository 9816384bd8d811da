import type { Step } from '../../../adapters/runs/step.js';
import { contractTable } from '../../../adapters/system/contracts.js';
import { activeGoal } from '../../../domain/engine/pipeline/control.js';
import {
  SPRINT_ANALYZER,
  type Matter,
  type Wake,
} from '../../../domain/engine/task/orchestration.js';
import type { PipelineState } from '../../../domain/pipeline/state.js';
import { joined, paragraphs, titled } from '../../../domain/prompt-text.js';
import { operationsOf, type Operation } from '../../../domain/requests/operations.js';
import { factsOf } from './matter-facts.js';
import { memoryFor } from './memory.js';
import { roleText } from './role.js';
import { goalText, peoplesNotes } from './surroundings.js';

interface Briefing {
  title: string;
  choices: Partial<Record<Operation, string>>;
}

const briefings = contractTable<Record<Wake, Briefing>>('matters.yaml');

export async function orchestrationPrompt(
  step: Step,
  pipelineState: PipelineState,
  matters: Matter[],
): Promise<string> {
  const role = step.task.pair.doer;
  const operations = operationsOf(role, 'orchestrator');
  const sections: string[] = [];
  for (const matter of matters) {
    const { title, choices } = briefings()[matter.wake];
    const open = Object.entries(choices).flatMap(([operation, choice]) =>
      operations.includes(operation as Operation) ? `- ${choice}` : [],
    );
    sections.push(
      paragraphs([
        `## ${title}: ${matter.subject}`,
        ...((await factsOf(step, pipelineState, matter)) ?? [
          'It is no longer on record. Leave it.',
        ]),
        titled('What you may do:', open.join('\n')),
      ]),
    );
  }
  const isMatter = (id: string): boolean =>
    matters.some(({ wake, subject }) => wake === 'HUMAN_NOTE' && subject === id);
  const notes = pipelineState.notes.filter(({ id }) => !isMatter(id));
  const memory = await memoryFor(step, 'doer');
  return joined([
    roleText(step, role, { frame: 'orchestration', operations }),
    memory.standing,
    goalText(activeGoal(pipelineState)),
    `# Task ${step.task.id}`,
    ...sections,
    // The analyzer's digest has every role's lessons.
    role.name !== SPRINT_ANALYZER && memory.forTask,
    ...peoplesNotes(step, { ...pipelineState, notes }),
  ]);
}
