import { heldTo } from '../../../adapters/project/checks-in-force.js';
import { criteriaIn } from '../../../adapters/store/criteria.js';
import { declaredBy } from '../../../adapters/runs/declared.js';
import type { Step } from '../../../adapters/runs/step.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { placeScreenshots, screenshotLines } from '../../../adapters/store/screenshot-files.js';
import { fullText } from '../../../adapters/store/texts.js';
import type { Conversation } from '../../../domain/engine/task/run.js';
import type { Nudge } from '../../../domain/engine/task/task.js';
import { numbersTo } from '../../../domain/engine/task/verdict-rules.js';
import {
  clipped,
  commandList,
  fenced,
  joined,
  paragraphs,
  type PromptPart,
  titled,
} from '../../../domain/prompt-text.js';
import { operationsOf } from '../../../domain/requests/operations.js';
import type { TestFiles } from '../../../domain/review/acceptance-tests.js';
import type { ReviewItem } from '../../../domain/review/gates.js';
import type { Receipt } from '../../../domain/review/receipt.js';
import { diffOf } from './diff.js';
import { memoryFor } from './memory.js';
import { outputToJudge } from './output.js';
import { noteText, passage } from './prompt.js';
import { doersWord, earlierReviews, resolutionText } from './review-context.js';
import { roleText } from './role.js';
import { peoplesNotes, rangeText, surroundingsOf } from './surroundings.js';
import { instructionsOf, taskText } from './task.js';

const DIFF_LIMIT = 24_000;
const MESSAGE_BYTES = 2000;
const MOST_TEST_FILES = 4;

function receiptLine(step: Step, { name, outcome, run, note, advisory, output }: Receipt): string {
  const line = `- ${name}${advisory ? ' (advisory)' : ''}: ${outcome}. ${note ?? (run ? `\`${run}\`` : '')}`;
  const isNews = advisory && outcome === 'failed' && output;
  return isNews ? `${line}\n${fenced(fullText(step.project, output).slice(-2000))}` : line.trim();
}

function receiptsOf(step: Step): string {
  const { receipts } = step.task;
  return paragraphs([
    receipts.map((receipt) => receiptLine(step, receipt)).join('\n'),
    !receipts.some(({ gate }) => gate === 'checks') &&
      'No check has run on this commit. Your review is its only test.',
  ]);
}

async function screenshotsOf({ project, task, folder }: Step): Promise<PromptPart> {
  const lines = (await placeScreenshots(project, task.receipts, folder)).flatMap(screenshotLines);
  return lines.length > 0 && passage('screenshots', { text: fenced(lines.join('\n')) });
}

function contestedTests({ project, task }: Step): string {
  const files = JSON.parse(fullText(project, task.acceptance?.tests ?? '{}')) as TestFiles;
  const texts = Object.entries(files).map(
    ([path, text]) => `${path}:\n\n${fenced(clipped(text, DIFF_LIMIT / 2))}`,
  );
  return passage('contested-tests', { text: paragraphs(texts.slice(0, MOST_TEST_FILES)) });
}

/** After a conflict, the logs that the first review has weighed are left out. */
function declarationsOf(step: Step, isBrief: boolean): PromptPart[] {
  const { project, task } = step;
  const items = task.items ? (JSON.parse(fullText(project, task.items.json)) as ReviewItem[]) : [];
  const itemLines = items.map(
    ({ number, gate, subject, detail, reason }) =>
      `${number}. ${gate === subject ? gate : `${gate}, ${subject}`}: ${isBrief ? detail.split('\n')[0] : detail}\n   The doer's reason: ${reason}`,
  );
  const extensions = declaredBy(project, task)
    .filter(({ kind }) => kind === 'extension')
    .map(({ subject, reason }) => `- ${subject}: ${reason}`);
  return [
    items.length > 0 && passage('items', { text: itemLines.join('\n') }),
    items.some(({ gate }) => gate === 'acceptance') && contestedTests(step),
    extensions.length > 0 && passage('extensions', { text: [...new Set(extensions)].join('\n') }),
  ];
}

export async function reviewerPrompt(
  step: Step,
  nudge?: Nudge,
  conversation?: Conversation,
): Promise<string> {
  const { project, task } = step;
  const { id, reviewCommit: commit = '', baseCommit: base = '' } = task;
  const criteria = criteriaIn(project, task);
  const answers = [
    ...numbersTo(criteria.length).map((number) => ` --met "${number}: <your evidence>"`),
    task.items?.count
      ? ' --accept <the number of each item that you have judged right, with commas between>'
      : '',
  ].join('');
  const closing = [
    nudge === 'reminder' && passage(nudge),
    passage('reviewer-closing', { id, commit, answers }),
  ];
  const pipelineState = new Ledger(project).pipelineState();
  const hasTested = Boolean(
    conversation && !('conversation' in task.phase && task.phase.conversation),
  );
  if (conversation && !hasTested)
    return joined([...peoplesNotes(step, pipelineState, 'reviewer'), ...closing]);

  const role = task.pair.reviewer;
  const isWholeTask = (criterion: string): boolean =>
    criterion === fullText(project, task.description).trim();
  const numbered = criteria.map(
    ({ text, test }, at) =>
      `${at + 1}. ${isWholeTask(text) ? 'All that the task above asks for holds, and a test or a run shows it.' : text}${test && task.acceptance?.tests ? ` (acceptance test: ${test})` : ''}`,
  );
  const resolution = await resolutionText(step);
  const memory = await memoryFor(step, 'reviewer');
  const { setup } = (await heldTo(step, commit)).settings;
  return joined([
    hasTested && passage('now-review'),
    roleText(step, role, { frame: 'reviewer', operations: operationsOf(role, 'reviewer') }),
    ...(hasTested
      ? []
      : [
          memory.standing,
          await instructionsOf(step),
          ...(await surroundingsOf(step, pipelineState)),
          // Its criteria follow, with their numbers.
          await taskText({ ...step, task: { ...task, doneWhen: task.description } }),
        ]),
    ...task.notes.filter(({ kind }) => kind === 'guidance').map((note) => noteText(step, note)),
    memory.forTask,
    rangeText(step, pipelineState),
    titled('# Criteria', numbered.join('\n')),
    resolution,
    !task.mergesNothing && titled('# What Liza ran', receiptsOf(step)),
    setup.length > 0 && `To run anything yourself, first set up with ${commandList(setup)}.`,
    !task.mergesNothing &&
      titled(
        '# Its commit message, which lands as it is',
        task.message && fenced(clipped(fullText(project, task.message), MESSAGE_BYTES)),
      ),
    !task.mergesNothing && titled('# The change', await diffOf(step, base, commit, DIFF_LIMIT)),
    await screenshotsOf(step),
    outputToJudge(step),
    ...doersWord(step),
    ...declarationsOf(step, Boolean(resolution)),
    ...peoplesNotes(step, pipelineState),
    ...(await earlierReviews(step)),
    ...closing,
  ]);
}
