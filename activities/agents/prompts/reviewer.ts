import { heldTo } from '../../../adapters/project/checks-in-force.js';
import { declaredBy } from '../../../adapters/runs/declared.js';
import type { Step } from '../../../adapters/runs/step.js';
import { Ledger } from '../../../adapters/store/ledger.js';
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
import { criteriaOf } from '../../../domain/review/criteria.js';
import type { ReviewItem } from '../../../domain/review/gates.js';
import type { Receipt } from '../../../domain/review/receipt.js';
import { memoryFor } from './memory.js';
import { outputToJudge } from './output.js';
import { noteText, passage } from './prompt.js';
import { roleText } from './role.js';
import { peoplesNotes, rangeText, surroundingsOf } from './surroundings.js';
import { taskText } from './task.js';

const DIFF_LIMIT = 24_000;
const CHANGES_SINCE_LIMIT = 8_000;
const MESSAGE_BYTES = 2000;
const MOST_LINES_TO_FETCH = 5000;

export const criteriaFor = ({ project, task }: Step): string[] =>
  criteriaOf(fullText(project, task.description), fullText(project, task.doneWhen));

async function diffOf({ git }: Step, from: string, to: string, limit: number): Promise<string> {
  const diff = (...flags: string[]): Promise<string> =>
    git.run(['diff-tree', '-r', '-M', ...flags, from, to]);
  const stat = await diff('--stat=120', '--stat-count=60');
  const lines = (stat.split('\n').at(-1)?.match(/\d+/g) ?? []).reduce(
    (sum, n) => sum + Number(n),
    0,
  );
  const patch = lines <= MOST_LINES_TO_FETCH ? await diff('-p') : undefined;
  if (patch !== undefined && patch.length <= limit) return patch ? fenced(patch) : 'Nothing.';
  return `It is too long to show here. Read all of it with \`git diff ${from} ${to}\`.\n\n${fenced(stat)}`;
}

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

function declarationsOf(step: Step): PromptPart[] {
  const { project, task } = step;
  const items = task.items ? (JSON.parse(fullText(project, task.items.json)) as ReviewItem[]) : [];
  const itemLines = items.map(
    ({ number, gate, subject, detail, reason }) =>
      `${number}. ${gate}, ${subject}: ${detail}\n   The doer's reason: ${reason}`,
  );
  const extensions = declaredBy(project, task)
    .filter(({ kind }) => kind === 'extension')
    .map(({ subject, reason }) => `- ${subject}: ${reason}`);
  return [
    items.length > 0 && passage('items', { text: itemLines.join('\n') }),
    extensions.length > 0 && passage('extensions', { text: [...new Set(extensions)].join('\n') }),
  ];
}

export async function reviewerPrompt(
  step: Step,
  nudge?: Nudge,
  conversation?: Conversation,
): Promise<string> {
  const { project, task } = step;
  const { id, reviewCommit: commit = '', baseCommit: base = '', rejectedCommit } = task;
  const criteria = criteriaFor(step);
  const answers = [
    ...numbersTo(criteria.length).map((number) => ` --met "${number}: <your evidence>"`),
    task.items?.count ? ` --accept ${numbersTo(task.items.count).join(',')}` : '',
  ].join('');
  const closing = [
    nudge === 'reminder' && passage(nudge),
    passage('reviewer-closing', { id, commit, answers }),
  ];
  const pipelineState = new Ledger(project).pipelineState();
  if (conversation) return joined([...peoplesNotes(step, pipelineState, 'reviewer'), ...closing]);

  const rejection = task.notes.findLast(({ kind }) => kind === 'review');
  const since = async (): Promise<string> => {
    if (task.mergesNothing) return 'See the output above.';
    return rejectedCommit ? diffOf(step, rejectedCommit, commit, CHANGES_SINCE_LIMIT) : 'Unknown.';
  };
  const role = task.pair.reviewer;
  const isWholeTask = (criterion: string): boolean =>
    criterion === fullText(project, task.description).trim();
  const numbered = criteria.map(
    (one, at) => `${at + 1}. ${isWholeTask(one) ? 'The task is done.' : one}`,
  );
  const memory = await memoryFor(step, 'reviewer');
  const { setup } = (await heldTo(step, commit)).settings;
  return joined([
    roleText(step, role, { frame: 'reviewer', operations: operationsOf(role, 'reviewer') }),
    memory.standing,
    ...surroundingsOf(step, pipelineState),
    await taskText(step),
    memory.forTask,
    rangeText(step, pipelineState),
    titled('# Criteria', numbered.join('\n')),
    !task.mergesNothing && titled('# What Liza ran', receiptsOf(step)),
    setup.length > 0 && `To run anything yourself, first set up with ${commandList(setup)}.`,
    !task.mergesNothing &&
      titled(
        '# Its commit message, which lands as it is',
        task.message && fenced(clipped(fullText(project, task.message), MESSAGE_BYTES)),
      ),
    !task.mergesNothing && titled('# The change', await diffOf(step, base, commit, DIFF_LIMIT)),
    outputToJudge(step),
    ...declarationsOf(step),
    ...task.notes.filter(({ kind }) => kind === 'guidance').map((note) => noteText(step, note)),
    ...peoplesNotes(step, pipelineState),
    rejection &&
      passage('earlier-review', { text: fullText(project, rejection.text), diff: await since() }),
    ...closing,
  ]);
}
