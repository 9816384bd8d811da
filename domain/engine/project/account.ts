import { budgetHold, reserve, type Account, type Funds } from '../budget/reserve.js';
import { sumSpending, type Spending } from '../budget/spend.js';
import type { Hold } from '../merge.js';
import type { StepKind } from '../task/step.js';
import { isWorking, type ProjectState } from './project.js';

export function addFinished(state: ProjectState, spending: Spending): void {
  state.finished = sumSpending([state.finished, spending]);
}

export const accountOf = (state: ProjectState): Account => ({
  limits: state.limits,
  spending: sumSpending([
    state.finished,
    ...state.tasks.map(({ summary }) => summary.spending),
    ...(state.commandSpend ? [state.commandSpend.spending] : []),
  ]),
  now: state.now ?? 0,
  sprint: state.pipeline?.sprint ?? 1,
  until: state.run?.until,
});

/** Under these, what is paid for already is still checked and merged. */
export const holdsOnRuns = (state: ProjectState): Hold[] =>
  [state.loginHold, budgetHold(accountOf(state))].flatMap((hold) => hold ?? []);

/**
 * What can be reserved for a task's next run, beside `granted`. Work that is paid for is of use only
 * once it is reviewed, so a doer must also leave room for the reviews that are about to be due.
 */
export function fundsFor(
  state: ProjectState,
  next: StepKind | undefined,
  granted: Funds[],
): Funds | undefined {
  const account = accountOf(state);
  const held = [
    ...granted.map(({ allowance }) => allowance),
    ...(state.commandSpend?.reserved ?? []),
  ];
  const funds = reserve(account, held);
  if (!funds || next !== 'doer' || state.baseHold) return funds;
  const due = state.tasks.filter(
    (task) =>
      task.slot !== undefined &&
      ['commit', 'check', 'tester', 'accept', 'review'].includes(task.summary.next ?? '') &&
      !(isWorking(task) && task.funds),
  );
  return reserve(account, [...held, ...due.map(() => funds.allowance)]);
}

export const fundsUnderWay = ({ tasks }: ProjectState): Funds[] =>
  tasks.flatMap((task) =>
    [isWorking(task) && task.funds, task.tester?.funds].flatMap((it) => it || []),
  );
