import type { Funds } from '../budget/reserve.js';
import { takeEarlyTests } from './acceptance.js';
import { recordRun } from './after-run.js';
import type { Moment, StepEvent } from './events.js';
import { nextStep } from './step.js';
import type { Assignment, Task } from './task.js';

export interface TesterGrant {
  slot: number;
  funds: Funds;
}

/** A tester that is to start with the doer's first run, from the claim until its cost is collected. */
export interface EarlyTester {
  /** A number of its own, between the claim's and the doer's. */
  step: number;
  base: string;
  /** The task's. It works in that slot's review checkout, where the first review can resume it. */
  slot: number;
  provider: string;
  /** Recorded when the doer's first run ends, if the tester outlasts that. */
  grant?: TesterGrant;
}

/** The task as its early tester's run is given it: as if the doer had submitted no change. */
export const testersAssignment = (
  { runs, history, ...task }: Task,
  { step, base }: EarlyTester,
): Assignment => ({
  ...task,
  step,
  phase: { name: 'reviewing', commit: base },
  worktree: 'in-use',
  baseCommit: base,
  reviewCommit: base,
  awaitsAcceptance: true,
});

/** Whether its tests can still be of use, on the way from the doer's first run to the tester's turn. */
export function testerGoesOn(before: Task, event: StepEvent | undefined, task: Task): boolean {
  if (!before.earlyTester) return true;
  // A doer's step passes where the tester is in its way.
  if (nextStep(before) === 'doer' && event?.type === 'passed') return false;
  const ahead = ['claim', 'doer', 'back-off', 'commit', 'check', 'tester'];
  return Boolean(task.earlyTester?.grant) && ahead.includes(nextStep(task) ?? '');
}

/**
 * It raises no step number, since another step may be under way. A run that did not close is only
 * charged, and the tester then has its usual turn.
 */
export function afterEarlyTester(before: Task, event: StepEvent, { time }: Moment): Task {
  const task: Task = { ...before, earlyTester: undefined };
  if (event.type === 'faulted' && event.run) return { ...task, runs: [...task.runs, event.run] };
  if (event.type !== 'ran') return task;
  const { outcome, conversation } = event.report;
  const charged = recordRun(task, event.report);
  if (outcome.type !== 'tested') return charged;
  const { type, ...written } = outcome;
  const earlyTests = { ...written, conversation, isEarly: true } as const;
  return takeEarlyTests({ ...charged, earlyTests }, time);
}
