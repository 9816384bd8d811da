import type { HistoryEntry, Task } from '../engine/task/task.js';
import { tellingLines } from '../pipeline/patterns/gist.js';
import { flattened } from './terms.js';

/**
 * The kind of failure, if another task could learn from it. Outages, budgets and merge conflicts
 * are no fault of the work, and a block for want of rounds only repeats the last rejection. A gate
 * may be overruled, and tells each doer itself.
 */
export function failureOf({ agenda, phase }: Task, entry: HistoryEntry): string | undefined {
  if (agenda) return undefined;
  switch (entry.event) {
    case 'rejected':
      return 'rejected in review';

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

/** A report on one line, with what tells most at its front. */
export function essenceOf({ event }: HistoryEntry, report: string): string {
  if (event === 'rejected' || event === 'blocked') return flattened(report);
  const [first = '', ...rest] = tellingLines(report);
  const from = rest.findIndex((line) => COMPLAINT.test(line));
  const lines = rest.slice(Math.max(from, 0)).filter((line) => !/^at .*:\d+\)?$/.test(line));
  return flattened([first, ...new Set(lines)].join(' '));
}
