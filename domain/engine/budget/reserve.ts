import type { Limits } from './limits.js';
import type { Hold } from '../merge.js';
import { amountOf, capsOf, flagOf, lineOf, SHARED_SCOPES, type Cap } from './budget.js';
import { MEASURES, NO_SPEND, sumSpend } from './spend.js';
import type { Allowance, Measure, Spend, Spending } from './spend.js';

/** What a run is granted, and the day and sprint that it is charged to. */
export interface Funds {
  allowance: Allowance;
  day: string;
  sprint: number;
  /** When it must have ended. */
  until?: string;
  /** From 0 to 1: what remains of the tightest budget. */
  left: number;
}

/** All that the budgets of a project are judged by. */
export interface Account {
  limits: Limits;
  spending: Spending;
  /** In milliseconds since 1970. */
  now: number;
  sprint: number;
  until?: string;
}

// What a run reserves where the config gives it no limit. One that needs more is resumed with more.
export const USUAL: Spend = { usd: 5, tokens: 2e6, timeMs: 3_600_000, toolCalls: 500, runs: 1 };

// Sums of prices are not exact.
export const ROUNDING = 1e-9;

export const dayOf = (now: number, utcOffsetMinutes = 0): string =>
  new Date(now + utcOffsetMinutes * 60_000).toISOString().slice(0, 10);

export function spentOn({ scope, measure }: Cap, account: Account): number {
  const { spending, limits, now, sprint } = account;
  const within = <Key>(period: { key: Key; spend: Spend } | undefined, key: Key): Spend =>
    period && period.key >= key ? period.spend : NO_SPEND;
  if (scope === 'day') return within(spending.day, dayOf(now, limits.utcOffsetMinutes))[measure];
  return (scope === 'sprint' ? within(spending.sprint, sprint) : spending.total)[measure];
}

export const budgetsUsed = (account: Account): string[] =>
  capsOf(account.limits.budget, SHARED_SCOPES).map(
    (cap) =>
      `${amountOf(cap.measure, spentOn(cap, account))} of ${amountOf(cap.measure, cap.limit)} (${cap.scope})`,
  );

/** What each run must be able to reserve whole, if anything. */
const runLimitOf = ({ budget }: Limits, measure: Measure): number | undefined =>
  measure === 'runs' ? 1 : budget[lineOf('run', measure).key];

export function reservationOf(limits: Limits, measure: Measure): number {
  const { budget, maxAgents } = limits;
  // A cap that the person did not choose must not idle the slots that they did.
  const share = measure === 'usd' && budget.isDefault && (budget.projectUsd ?? 0) / (2 * maxAgents);
  const caps = capsOf(budget, SHARED_SCOPES).filter((cap) => cap.measure === measure);
  const wanted = runLimitOf(limits, measure) ?? Math.min(USUAL[measure], share || Infinity);
  return Math.min(wanted, ...caps.map(({ limit }) => limit));
}

function coversNoRun(cap: Cap, account: Account): boolean {
  const left = cap.limit - spentOn(cap, account);
  if (runLimitOf(account.limits, cap.measure) === undefined) return left <= ROUNDING;
  return left < reservationOf(account.limits, cap.measure) - ROUNDING;
}

const SUBJECTS = { project: 'The project', sprint: 'This sprint', day: 'Today' };

/** Why no further run can start, whatever those under way turn out to cost. */
export function budgetHold(account: Account): Hold | undefined {
  const { limits, until, now } = account;
  if (until && now >= Date.parse(until)) {
    return { kind: 'budget', reason: 'The time given with --until has come.', next: 'liza run' };
  }
  const cap = capsOf(limits.budget, SHARED_SCOPES).find((one) => coversNoRun(one, account));
  if (!cap) return undefined;
  const { scope, measure, name, limit } = cap;
  const isDefault = name === 'project_usd' && limits.budget.isDefault;
  const subject = SUBJECTS[scope as keyof typeof SUBJECTS];
  const reason =
    `${subject} has too little left for another run: budget.${name} is ` +
    `${amountOf(measure, limit)}${isDefault ? ' by default' : ''}. All work is kept.`;
  const later = scope === 'day' ? ', or liza run tomorrow' : '';
  return {
    kind: 'budget',
    reason,
    next: `liza budget --${flagOf(cap)} MORE, then liza run${later}`,
  };
}

/** The lesser of the two in each measure that either limits. */
export const within = (allowance: Allowance, most: Allowance = {}): Allowance =>
  Object.fromEntries(
    MEASURES.filter((measure) => measure in allowance || measure in most).map((measure) => [
      measure,
      Math.min(allowance[measure] ?? Infinity, most[measure] ?? Infinity),
    ]),
  );

/**
 * Sets money and the rest aside for one more run: what it `wants`, or else the usual. Undefined if
 * it must wait for those under way.
 */
export function reserve(
  account: Account,
  underWay: Allowance[],
  wants: Allowance = {},
): Funds | undefined {
  if (budgetHold(account)) return undefined;
  const { limits, now, sprint, until } = account;
  const held = sumSpend(underWay);
  const allowance = { ...wants };
  for (const { measure, limit } of capsOf(limits.budget, ['run']))
    allowance[measure] = Math.min(wants[measure] ?? Infinity, limit);
  let left = 1;
  for (const cap of capsOf(limits.budget, SHARED_SCOPES)) {
    const { measure, limit } = cap;
    const unspent = limit - spentOn(cap, account);
    const own = measure in wants ? allowance[measure] : undefined;
    const wanted = own ?? reservationOf(limits, measure);
    if (underWay.length && unspent - held[measure] < wanted - ROUNDING) return undefined;
    allowance[measure] = Math.min(allowance[measure] ?? Infinity, wanted, unspent);
    left = Math.min(left, unspent / limit);
  }
  return { allowance, day: dayOf(now, limits.utcOffsetMinutes), sprint, until, left };
}

/** The first measure of which a run has used all that it may. */
export const exhausted = (used: Allowance, allowance: Allowance): Measure | undefined =>
  MEASURES.find((measure) => (used[measure] ?? -1) >= (allowance[measure] ?? Infinity) - ROUNDING);
