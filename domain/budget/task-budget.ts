import type { Task } from '../task/task.js';
import { amountOf, capsOf, flagOf, type Budget, type Cap } from './budget.js';
import { ROUNDING, type Funds } from './reserve.js';
import { spendingOf } from './spend.js';

// A task has one run at a time, so its own budget needs no reservations.

function balancesOf({ runs, share = 1 }: Task, budget: Budget): (Cap & { left: number })[] {
  const spent = spendingOf(runs).total;
  return capsOf(budget, ['task']).map((cap) => ({
    ...cap,
    left: cap.limit * share - spent[cap.measure],
  }));
}

/** Why the task may start no further run, if so. */
export function overBudget(task: Task, budget: Budget): string | undefined {
  const cap = balancesOf(task, budget).find(
    ({ measure, left }) => left < (measure === 'runs' ? 1 - ROUNDING : ROUNDING),
  );
  if (!cap) return undefined;
  const { measure, limit, name } = cap;
  const { share = 1 } = task;
  const used = amountOf(measure, spendingOf(task.runs).total[measure]);
  const part = share < 1 ? `, of which its share after a fork is ${Math.round(100 * share)}%` : '';
  return (
    `It has used ${used}, and budget.${name} is ${amountOf(measure, limit)}${part}. ` +
    `Raise that with liza budget --${flagOf(cap)} MORE.`
  );
}

/** What remains of the task's tightest budget, as a part of the whole. */
export const shareLeft = (task: Task, budget: Budget): number =>
  Math.max(
    0,
    Math.min(task.share ?? 1, ...balancesOf(task, budget).map(({ left, limit }) => left / limit)),
  );

export function withinTask(funds: Funds, task: Task, budget: Budget): Funds {
  const allowance = { ...funds.allowance };
  for (const { measure, left } of balancesOf(task, budget)) {
    allowance[measure] = Math.min(allowance[measure] ?? Infinity, left);
  }
  const left = Math.min(funds.left, shareLeft(task, budget) / (task.share || 1));
  return { ...funds, allowance, left };
}
