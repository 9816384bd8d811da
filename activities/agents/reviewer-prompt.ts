import { criteriaOf } from '../../domain/criteria.js';
import type { ReviewItem } from '../../domain/gates.js';
import type { Receipt } from '../../domain/receipt.js';
import type { Conversation } from '../../domain/task/run.js';
import type { Nudge } from '../../domain/task/task.js';
import { numbersTo } from '../../domain/verdict-rules.js';
import { fullText } from '../board/store.js';
import type { Step } from '../steps/once.js';
import { declaredBy } from './declared.js';
import { commandList, contract, fill, joined, noteText, passage, taskText } from './prompt.js';

const DIFF_LIMIT = 24_000;
const CHANGES_SINCE_LIMIT = 8_000;
const MOST_LINES_TO_FETCH = 5000;

export const criteriaFor = ({ project, task }: Step): string[] =>
  criteriaOf(fullText(project, task.description), fullText(project, task.doneWhen));

/** A fence that nothing inside it can close. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  return `${'`'.repeat(longest + 1)}\n${text}\n${'`'.repeat(longest + 1)}`;
}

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
  const { setup } = step.settings;
  return joined([
    receipts.map((receipt) => receiptLine(step, receipt)).join('\n'),
    !receipts.some(({ gate }) => gate === 'checks') &&
      'No check has run on this commit. Your review is its only test.',
    setup.length > 0 && `To run anything yourself, first set up with ${commandList(setup)}.`,
  ]).trim();
}

function declarationsOf(step: Step): (string | false)[] {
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
  if (conversation) return joined(closing);

  const rejection = task.notes.findLast(({ kind }) => kind === 'review');
  const since = rejectedCommit
    ? await diffOf(step, rejectedCommit, commit, CHANGES_SINCE_LIMIT)
    : 'Unknown.';
  const { displayName, description = '' } = task.pair.reviewer;
  const isWholeTask = (criterion: string): boolean =>
    criterion === fullText(project, task.description).trim();
  return joined([
    fill(contract('roles', 'reviewer.md'), {
      id,
      commit,
      role: displayName,
      roleDescription: description,
      task: taskText(step),
      criteria: criteria
        .map((one, at) => `${at + 1}. ${isWholeTask(one) ? 'The task is done.' : one}`)
        .join('\n'),
      receipts: receiptsOf(step),
      diff: await diffOf(step, base, commit, DIFF_LIMIT),
    }),
    ...declarationsOf(step),
    ...task.notes.filter(({ kind }) => kind === 'guidance').map((note) => noteText(step, note)),
    rejection &&
      passage('earlier-review', { text: fullText(project, rejection.text), diff: since }),
    ...closing,
  ]);
}
