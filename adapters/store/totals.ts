import {
  NO_SPENDING,
  spendingOf,
  sumSpending,
  type Spending,
} from '../../domain/engine/budget/spend.js';
import { NO_USAGE, sumUsage, type Usage } from '../../domain/engine/budget/usage.js';
import { isFinished, statusOf, usageOf, type Task } from '../../domain/engine/task/task.js';
import type { Ledger } from './ledger.js';

/** Sums over finished tasks, so that `status` need not read them. */
export interface Totals {
  nextSequence: number;
  statuses: Record<string, number>;
  usage: Usage;
  spending: Spending;
  /** The tasks that finished last, newest last. */
  recent: { id: string; sequence: number }[];
}

export const NO_TOTALS: Totals = {
  nextSequence: 1,
  statuses: {},
  usage: NO_USAGE,
  spending: NO_SPENDING,
  recent: [],
};

const RECENT_TASKS = 50;

export function withFinished(totals: Totals, task: Task): Totals {
  const { id, sequence } = task;
  const status = statusOf(task);
  const counted = task.agenda ? {} : { [status]: (totals.statuses[status] ?? 0) + 1 };
  return {
    ...totals,
    statuses: { ...totals.statuses, ...counted },
    usage: sumUsage([totals.usage, usageOf(task)]),
    spending: sumSpending([totals.spending, spendingOf(task.runs)]),
    recent: [...totals.recent, { id, sequence }].slice(-RECENT_TASKS),
  };
}

const endOf = ({ history }: Task): string => history.at(-1)?.time ?? '';

/** The totals from the tasks' own records. A deleted task counts only by what it cost. */
export function recount(ledger: Ledger, nextSequence: number): Totals {
  const finished = ledger.payers().filter(isFinished);
  finished.sort((a, b) => endOf(a).localeCompare(endOf(b)));
  const onBoard = finished.filter(({ id, sequence }) => ledger.task(id)?.sequence === sequence);
  const { statuses, recent } = onBoard.reduce(withFinished, NO_TOTALS);
  return { ...finished.reduce(withFinished, NO_TOTALS), nextSequence, statuses, recent };
}
