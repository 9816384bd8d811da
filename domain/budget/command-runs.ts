import { LizaError } from '../engine/errors.js';
import type { RunRecord } from '../engine/task/run.js';
import type { Task } from '../engine/task/task.js';
import type { Funds } from '../engine/budget/reserve.js';
import { spendingOf, type Allowance, type Spend, type Spending } from '../engine/budget/spend.js';

export const PAID_COMMANDS = ['plan', 'calibrate', 'eval', 'providers test', 'takeover'] as const;
export type PaidCommand = (typeof PAID_COMMANDS)[number];

/** A paid run that a command made itself, outside every workflow. */
export interface CommandRun extends RunRecord {
  command: PaidCommand;
  /** The task that was taken over. */
  task?: string;
}

/** All that the project's workflow knows of such runs. */
export interface CommandSpend {
  spending: Spending;
  reserved: Allowance[];
}

/** A budget leaves no room for a command's next run. */
export class BudgetSpent extends LizaError {
  constructor(message: string) {
    super('validation', message);
  }
}

export const commandSpendOf = (
  runs: CommandRun[],
  reservations: { funds: Funds }[],
): CommandSpend | undefined =>
  runs.length || reservations.length
    ? { spending: spendingOf(runs), reserved: reservations.map(({ funds }) => funds.allowance) }
    : undefined;

const keyOf = ({ command, task, agent, started }: CommandRun): string =>
  [command, task, agent, started].join('/');

/** A run that is in both lists counts once, as the later list has it. */
export const mergedRuns = (earlier: CommandRun[], later: CommandRun[]): CommandRun[] => [
  ...new Map([...earlier, ...later].map((run) => [keyOf(run), run])).values(),
];

/** Undefined if it had none. An id can be used again, so the date decides. */
export function takeoverSpendOf({ id, created }: Task, runs: CommandRun[]): Spend | undefined {
  const own = runs.filter(({ task, started }) => task === id && started >= created);
  return own.length ? spendingOf(own).total : undefined;
}
