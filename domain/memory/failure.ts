import { tellingLines } from '../pipeline/patterns/gist.js';
import type { HistoryEntry, Task } from '../engine/task/task.js';
import { flattened } from './terms.js';

/**
 * The kind of failure, if another task could learn from it. Outages, budgets and merge conflicts
 * are no fault of the work, and a block for want of rounds only repeats the last rejection.
 */
export function failureOf({ agenda, phase }: Task, entry: HistoryEntry): string | undefined {
  if (agenda) return undefined;
  switch (entry.event) {
    case 'rejected':
      return 'rejected in review';
    case 'gates_failed':
      return 'stopped by a gate';
    case 'checks_failed':
      return 'failed a check';
    case 'integration_failed':
      return entry.commit && 'failed a check once merged';
    case 'blocked':
      return phase.name === 'blocked' && phase.cause === 'asked' ? 'blocked' : undefined;
    default:
      return undefined;
  }
}

const COMPLAINT = /error|fail|assert|expect|panic|cannot|not ok|✖|^\d+\) /i;
/** A gate's remedy holds commands for that one task. */
const REMEDY = /^(Undo that\.|If no test can show|Liza has undone)/;

/** A report on one line, with what tells most at its front. */
export function essenceOf({ event }: HistoryEntry, report: string): string {
  if (event === 'rejected' || event === 'blocked') return flattened(report);
  const [first = '', ...rest] = tellingLines(report).filter((line) => !REMEDY.test(line));
  const from = event === 'gates_failed' ? 0 : rest.findIndex((line) => COMPLAINT.test(line));
  const lines = rest.slice(Math.max(from, 0)).filter((line) => !/^at .*:\d+\)?$/.test(line));
  return flattened([first, ...new Set(lines)].join(' '));
}
