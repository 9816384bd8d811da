import { amountOf, capsOf, flagOf, type Budget } from '../engine/budget/budget.js';
import { BudgetSpent } from '../budget/command-runs.js';
import { ROUNDING } from '../engine/budget/reserve.js';
import { spendingOf, type Allowance } from '../engine/budget/spend.js';
import type { Plan } from './plan.js';

/** What is left to a plan, which counts as one task. */
export function allowanceOf(plan: Plan, budget: Budget): Allowance {
  const spent = spendingOf(plan.runs).total;
  const allowance: Allowance = {};
  for (const cap of capsOf(budget, ['task'])) {
    const { measure, limit, name } = cap;
    const left = limit - spent[measure];
    if (left <= ROUNDING) {
      const cause = `This plan has used the ${amountOf(measure, limit)} that budget.${name} allows.`;
      throw new BudgetSpent(`${cause} Raise it: liza budget --${flagOf(cap)} MORE.`);
    }
    allowance[measure] = left;
  }
  return allowance;
}
