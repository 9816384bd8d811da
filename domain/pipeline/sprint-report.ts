import { costLine } from '../engine/budget/usage.js';
import type { WaitingTransition } from '../engine/pipeline/control.js';
import { count, listSome } from '../engine/text.js';
import type { StoredSprint } from './state.js';

const MOST_ROWS = 30;

function listed(title: string, rows: string[]): string[] {
  const rest = rows.length - MOST_ROWS;
  const shown = [...rows.slice(0, MOST_ROWS), ...(rest > 0 ? [`and ${rest} more`] : [])];
  return rows.length ? [`${title}:`, ...shown.map((row) => `- ${row}`), ''] : [];
}

function nextRow({ task, transition, to, isShort, lost }: WaitingTransition): string {
  const caveat = isShort ? `, although its join is not met (${count(lost, 'task')} dropped)` : '';
  return `liza proceed ${task} ${transition} makes tasks for ${to}${caveat}`;
}

/** What a sprint made, what to read, what it cost and what comes next. It reads as Markdown too. */
export function sprintReport(
  { number, summary }: StoredSprint,
  waiting: WaitingTransition[],
  branch: string,
): string {
  if (!summary) return '';
  const { made, toRead, usage, metrics } = summary;
  const plans = listSome([...new Set(waiting.map(({ task }) => `liza get ${task}.output`))], 3);
  return [
    ...(made.length ? [] : [`Sprint ${number} has made nothing yet.`, '']),
    ...listed(
      `Sprint ${number} made`,
      made.map((task) => `${task.id} (${task.status}): ${task.summary}`),
    ),
    ...listed(`To read, with git show ${branch}:FILE`, toRead),
    ...(toRead.length || !waiting.length ? [] : [`To read: ${plans}`, '']),
    `Cost of the sprint: ${costLine(usage)}; ${count(metrics.review_verdict_rejections ?? 0, 'rejection')}`,
    '',
    ...listed('What comes next, one by one, or all with liza resume', waiting.map(nextRow)),
    ...(waiting.length ? ['To have a plan made anew: liza replan TASK --reason "…"'] : []),
  ]
    .join('\n')
    .trim();
}
