import type { Task } from '../task/task.js';
import { amountOf, capsOf, flagOf, type Budget, type Cap } from './budget.js';
import { ROUNDING, USUAL, within, type Funds } from './reserve.js';
import { chargeOf, spendingOf, sumSpend, type Allowance, type Spend } from './spend.js';

// A task has one run at a time, so its own budget needs no reservations, but for an early tester.

export const spentBy = ({ runs, takeoverSpend }: Task): Spend =>
  sumSpend([spendingOf(runs).total, takeoverSpend ?? {}]);

function balancesOf(task: Task, budget: Budget): (Cap & { left: number })[] {
  const [spent, share] = [spentBy(task), task.share ?? 1];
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
  const used = amountOf(measure, spentBy(task)[measure]);
  const part = share < 1 ? `, of which its share after a fork is ${Math.round(100 * share)}%` : '';
  return (
    `It has used ${used}, and budget.${name} is ${amountOf(measure, limit)}${part}. ` +
    `Raise that with liza budget --${flagOf(cap)} MORE.`
  );
}

export const isHeldByBudget = ({ phase }: Task): boolean =>
  phase.name === 'blocked' && Boolean(phase.isOverBudget);

/** Where the limit was not recorded, what the run used stands for it. */
function runLimitMetBy({ phase, runs }: Task): Allowance {
  if (phase.name === 'blocked' && phase.runLimit) return phase.runLimit;
  const last = runs.at(-1);
  return last?.outcome === 'spent' ? chargeOf(last) : {};
}

/** Whether a budget blocked the task, and under this one its next run would get further. */
export function hasRoomAgain(task: Task, budget: Budget): boolean {
  if (!isHeldByBudget(task) || overBudget(task, budget)) return false;
  const met = runLimitMetBy(task);
  return capsOf(budget, ['run']).every(({ measure, limit }) => limit > (met[measure] ?? -1));
}

/** What remains of the task's tightest budget, as a part of the whole. */
export const shareLeft = (task: Task, budget: Budget): number =>
  Math.max(
    0,
    Math.min(task.share ?? 1, ...balancesOf(task, budget).map(({ left, limit }) => left / limit)),
  );

export const allowanceLeft = (task: Task, budget: Budget): Allowance =>
  Object.fromEntries(balancesOf(task, budget).map(({ measure, left }) => [measure, left]));

export function withinTask(funds: Funds, task: Task, budget: Budget): Funds {
  const allowance = within(funds.allowance, allowanceLeft(task, budget));
  const left = Math.min(funds.left, shareLeft(task, budget) / (task.share || 1));
  return { ...funds, allowance, left };
}

/** Divides the task's budget between two runs. Undefined if its doer would get less than it is used to. */
export function sharedWithTester(
  both: Record<'doer' | 'tester', Funds>,
  task: Task,
  budget: Budget,
): typeof both | undefined {
  const [doer, tester] = [{ ...both.doer.allowance }, { ...both.tester.allowance }];
  for (const { measure, left } of balancesOf(task, budget)) {
    const rest = left - (tester[measure] ??= USUAL[measure]);
    // Of the runs, one is for the review.
    const wanted = measure === 'runs' ? 2 : (doer[measure] ?? USUAL[measure]);
    if (rest < wanted - ROUNDING) return undefined;
    doer[measure] ??= rest;
  }
  return { doer: { ...both.doer, allowance: doer }, tester: { ...both.tester, allowance: tester } };
}
