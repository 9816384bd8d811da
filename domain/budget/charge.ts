import { capsOf, lineOf, type Budget } from '../engine/budget/budget.js';
import { USUAL } from '../engine/budget/reserve.js';
import { MEASURES, type Allowance, type Measure, type Spend } from '../engine/budget/spend.js';

/**
 * What a run is charged for a measure that its provider never reports. The usual reservation would
 * use up a small budget in one run, so unless the config names one, such a run reserves less.
 */
export function blindCharge(budget: Budget, measure: Measure): number {
  const limits = capsOf(budget).flatMap((cap) => (cap.measure === measure ? cap.limit / 4 : []));
  return budget[lineOf('run', measure).key] ?? Math.min(USUAL[measure] / 5, ...limits);
}

/** Liza's default cap is for models. A program of the person's own is taken at its word. */
export const isTakenAtItsWord = (budget: Budget, isCustom: boolean): boolean =>
  isCustom &&
  capsOf(budget).every(
    ({ measure, scope }) => measure !== 'usd' || (scope === 'project' && budget.isDefault),
  );

/** What was seen, and for each measure that could not be seen whole, all that was reserved. */
export const chargeFor = (seen: Spend, unknown: Measure[], reserved: Allowance): Spend =>
  Object.fromEntries(
    MEASURES.map((measure) => [
      measure,
      Math.max(seen[measure], unknown.includes(measure) ? (reserved[measure] ?? 0) : 0),
    ]),
  ) as Spend;
