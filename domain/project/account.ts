import { budgetHold, type Account } from '../budget/reserve.js';
import { spendingOfCost, sumSpending, type Spending } from '../budget/spend.js';
import type { Hold } from '../merge.js';
import type { Brief, ProjectState } from './project.js';

/** Earlier releases kept only costs. */
export const spendingIn = ({ spending, costUsd }: Pick<Brief, 'spending' | 'costUsd'>): Spending =>
  spending ?? spendingOfCost(costUsd);

const finishedOf = (state: ProjectState): Spending =>
  spendingIn({ spending: state.finished, costUsd: state.finishedCostUsd });

export function addFinished(state: ProjectState, tasks: Pick<Brief, 'spending' | 'costUsd'>): void {
  state.finished = sumSpending([finishedOf(state), spendingIn(tasks)]);
  state.finishedCostUsd += tasks.costUsd;
}

export const accountOf = (state: ProjectState): Account => ({
  limits: state.limits,
  spending: sumSpending([finishedOf(state), ...state.tasks.map(({ brief }) => spendingIn(brief))]),
  now: state.now ?? 0,
  sprint: state.steering?.sprint ?? 1,
  until: state.run?.until,
});

/** Under these, what is paid for already is still checked and merged. */
export const holdsOnRuns = (state: ProjectState): Hold[] =>
  [state.loginHold, budgetHold(accountOf(state))].flatMap((hold) => hold ?? []);
