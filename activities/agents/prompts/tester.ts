import { heldTo } from '../../../adapters/project/checks-in-force.js';
import { criteriaIn, lacksCriteria } from '../../../adapters/store/criteria.js';
import type { Step } from '../../../adapters/runs/step.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { isTestFile } from '../../../adapters/toolchain/file-kinds.js';
import { TESTER } from '../../../domain/engine/role-pair.js';
import type { Conversation } from '../../../domain/engine/task/run.js';
import type { Nudge } from '../../../domain/engine/task/task.js';
import { newInterface } from '../../../domain/proof/public-interface.js';
import { languageOf } from '../../../domain/proof/syntax.js';
import {
  clipped,
  commandList,
  fenced,
  joined,
  type PromptPart,
  titled,
} from '../../../domain/prompt-text.js';
import { operationsOf } from '../../../domain/requests/operations.js';
import { memoryFor } from './memory.js';
import { noteText, passage } from './prompt.js';
import { roleText } from './role.js';
import { peoplesNotes, surroundingsOf } from './surroundings.js';
import { instructionsOf, taskText } from './task.js';

const INTERFACE_BYTES = 3000;
const MOST_FILES = 30;

async function interfaceOf({ git, task, settings }: Step): Promise<PromptPart> {
  const { baseCommit = '', reviewCommit = '' } = task;
  const parts: string[] = [];
  for (const path of (await git.changedFiles(baseCommit, reviewCommit)).slice(0, MOST_FILES)) {
    const language = languageOf(path);
    if (!language || isTestFile(path, settings.config)) continue;
    const [before = '', after = ''] = await Promise.all(
      [baseCommit, reviewCommit].map((commit) =>
        git.lookUp(['cat-file', 'blob', `${commit}:${path}`]),
      ),
    );
    const lines = newInterface(before, after, language);
    if (lines.length) parts.push([path, ...lines].join('\n  '));
  }
  return (
    parts.length > 0 &&
    passage('new-interface', { text: fenced(clipped(parts.join('\n'), INTERFACE_BYTES)) })
  );
}

/** It holds nothing that the doer wrote, but for the names and signatures that tests must call. */
export async function testerPrompt(
  step: Step,
  nudge?: Nudge,
  conversation?: Conversation,
): Promise<string> {
  const { project, task } = step;
  const isBare = lacksCriteria(project, task);
  const closing = [
    nudge && passage(nudge),
    passage(isBare ? 'tester-closing-with-criteria' : 'tester-closing', { id: task.id }),
  ];
  if (conversation) return joined(closing);

  const pipelineState = new Ledger(project).pipelineState();
  const { checks, setup } = (await heldTo(step, task.reviewCommit ?? '')).settings;
  const criteria = criteriaIn(project, task).map(({ text }, at) => `${at + 1}. ${text}`);
  return joined([
    roleText(step, TESTER, { frame: 'tester', operations: operationsOf(TESTER, 'tester') }),
    (await memoryFor(step, 'reviewer')).standing,
    await instructionsOf(step),
    ...(await surroundingsOf(step, pipelineState)),
    // Its criteria follow, with their numbers.
    await taskText({ ...step, task: { ...task, doneWhen: task.description } }),
    !isBare && titled('# Criteria', criteria.join('\n')),
    ...task.notes.filter(({ kind }) => kind === 'guidance').map((note) => noteText(step, note)),
    ...peoplesNotes(step, pipelineState),
    await interfaceOf(step),
    passage('checks-of-project', { text: commandList(checks) }),
    setup.length > 0 && `To run anything, first set up with ${commandList(setup)}.`,
    ...closing,
  ]);
}
