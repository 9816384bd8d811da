import type { Step } from '../../../adapters/runs/step.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { fullText } from '../../../adapters/store/texts.js';
import type { Goal } from '../../../domain/engine/pipeline/control.js';
import type { Matter } from '../../../domain/engine/task/orchestration.js';
import { statusOf, type Task } from '../../../domain/engine/task/task.js';
import { count, type Text } from '../../../domain/engine/text.js';
import { entryPointsOf, rootAbove, taskTypeOf } from '../../../domain/input/pipeline/graph.js';
import type { Pipeline } from '../../../domain/input/pipeline/schema.js';
import type { PipelineState } from '../../../domain/pipeline/state.js';
import {
  bullets,
  clipped,
  fenced,
  oneLine,
  type PromptPart,
  titled,
} from '../../../domain/prompt-text.js';
import { passage } from './prompt.js';
import { SETBACKS, sprintDigest } from './sprint-digest.js';
import { goalNamed, taskLines } from './surroundings.js';
import { specPart } from './task.js';

const TEXT_BYTES = 2000;
const LIST_BYTES = 3000;
const PURPOSE_BYTES = 200;
const LAST_SETBACKS = 3;

const quote = ({ project }: Step, text: Text): string =>
  fenced(clipped(fullText(project, text), TEXT_BYTES));

function purposeOf(pipeline: Pipeline, pair: string): string {
  const { description } = pipeline.roles[pipeline['role-pairs'][pair]?.doer ?? ''] ?? {};
  return description ? `. Its doer: ${oneLine(description, PURPOSE_BYTES)}` : '';
}

async function goalFacts(step: Step, goal: Goal): Promise<PromptPart[]> {
  const { pipeline } = step.settings;
  const entries = [...(pipeline ? entryPointsOf(pipeline) : [])];
  const chosen = entries.filter(([name]) => name === goal.entryPoint);
  const distinct = entries.filter(
    ([, pair], at) => entries.findIndex((one) => one[1] === pair) === at,
  );
  const lines = (chosen.length ? chosen : distinct).map(([name, pair]) => {
    const root = pipeline && rootAbove(pipeline, pair);
    return `${name}: role_pair ${pair}${root ? `, whose root pair is ${root}` : ''}${pipeline ? purposeOf(pipeline, pair) : ''}`;
  });
  const coder =
    pipeline &&
    Object.keys(pipeline['role-pairs']).find((pair) => taskTypeOf(pipeline, pair) === 'coding');
  return [
    quote(step, goal.description),
    await specPart(step, goal.specRef),
    titled(
      chosen.length
        ? 'The person chose this entry point:'
        : 'Choose the entry point that fits how much the document already settles:',
      bullets(lines, LIST_BYTES),
    ),
    !chosen.length && coder && passage('small-goal', { text: coder }),
  ];
}

function taskFacts(step: Step, pipelineState: PipelineState, task: Task): PromptPart[] {
  const { id, phase, pair } = task;
  const blocked = phase.name === 'blocked' ? phase : undefined;
  const setbacks = task.history.filter(({ event }) => SETBACKS.includes(event));
  const waiting = new Ledger(step.project)
    .openTasks()
    .flatMap((other) => (other.dependsOn.includes(id) ? other.id : []));
  const assessment =
    Object.hasOwn(pipelineState.assessments, id) && pipelineState.assessments[id]?.note;
  const guidance = task.notes.findLast(({ kind }) => kind === 'guidance');
  return [
    `${id} is ${statusOf(task)} in ${pair.name}, after ${count(task.iteration, 'iteration')}.`,
    quote(step, task.description),
    titled('Done when:', quote(step, task.doneWhen)),
    titled('Scope:', task.scope && quote(step, task.scope)),
    task.specRef && `Specification: ${task.specRef}`,
    task.reviewCommit &&
      `Its last submission: \`git diff ${task.baseCommit} ${task.reviewCommit}\``,
    titled('Why it is blocked:', blocked && quote(step, blocked.reason)),
    titled('Its questions:', bullets(blocked?.questions ?? [], LIST_BYTES)),
    ...setbacks
      .slice(-LAST_SETBACKS)
      .map(({ event, reason }) => titled(`Earlier, ${event}:`, reason && quote(step, reason))),
    titled('It was last unblocked with:', guidance && quote(step, guidance.text)),
    titled('It was last assessed so:', assessment && quote(step, assessment)),
    ...pipelineState.notes
      .filter((note) => note.for === id)
      .slice(-LAST_SETBACKS)
      .map(({ message }) => titled('A person wrote of it:', quote(step, message))),
    titled('These wait for it:', taskLines(step, waiting, LIST_BYTES / 3)),
  ];
}

/** Undefined if the matter's subject is gone, as a task is once it has been deleted. */
export async function factsOf(
  step: Step,
  pipelineState: PipelineState,
  { wake, subject }: Matter,
): Promise<PromptPart[] | undefined> {
  const ledger = new Ledger(step.project);
  const isSubject = ({ id }: { id: string }): boolean => id === subject;
  switch (wake) {
    case 'INITIAL_PLANNING': {
      const goal = goalNamed(pipelineState, subject);
      return goal && goalFacts(step, goal);
    }
    case 'BLOCKED_TASKS':
    case 'HYPOTHESIS_EXHAUSTED': {
      const task = ledger.task(subject);
      return task && taskFacts(step, pipelineState, task);
    }
    case 'SPEC_CHANGED': {
      const change = pipelineState.specChanges.find(isSubject);
      if (!change) return undefined;
      const phase = ledger.task(change.held[0] ?? '')?.phase;
      const uncommitted = phase?.name === 'blocked' ? phase.spec?.text : undefined;
      return [
        await specPart(step, change.ref, uncommitted),
        titled('Held until you decide:', taskLines(step, change.held, LIST_BYTES)),
        titled('Merged under the old text:', taskLines(step, change.merged, LIST_BYTES)),
      ];
    }
    case 'IMMEDIATE_DISCOVERY': {
      const found = pipelineState.discoveries.find(isSubject);
      if (!found) return undefined;
      return [
        `${found.agent} found this while on ${found.task}, and rates it ${found.severity}:`,
        quote(step, found.description),
        titled('It recommends:', found.recommendation && quote(step, found.recommendation)),
      ];
    }
    case 'HUMAN_NOTE': {
      const note = pipelineState.notes.find(isSubject);
      if (!note) return undefined;
      const task = note.for === 'all' ? undefined : ledger.task(note.for);
      const about = task ? taskFacts(step, { ...pipelineState, notes: [] }, task) : [];
      return [`It is for ${note.for}:`, note.message, ...about];
    }
    case 'SPRINT_COMPLETE': {
      const sprints = [...pipelineState.pastSprints, pipelineState.sprint];
      const sprint = sprints.find(({ number }) => String(number) === subject);
      return sprint && sprintDigest(step, pipelineState, sprint);
    }
  }
}
