import type { RunRecord } from '../task/run.js';

export const MEASURES = ['usd', 'tokens', 'timeMs', 'toolCalls', 'runs'] as const;
export type Measure = (typeof MEASURES)[number];

/** What counts against budgets. Tokens leave out those read from a provider's cache. */
export type Spend = Record<Measure, number>;

/** The most that one run may use. A measure that is absent has no limit. */
export type Allowance = Partial<Spend>;

export const NO_SPEND: Spend = { usd: 0, tokens: 0, timeMs: 0, toolCalls: 0, runs: 0 };

export const sumSpend = (spends: readonly Allowance[]): Spend =>
  Object.fromEntries(
    MEASURES.map((measure) => [measure, spends.reduce((sum, one) => sum + (one[measure] ?? 0), 0)]),
  ) as Spend;

interface Period<Key> {
  key: Key;
  spend: Spend;
}

/** Days and sprints only advance, so the latest of each is all that a budget can ask about. */
export interface Spending {
  total: Spend;
  day?: Period<string>;
  sprint?: Period<number>;
}

function latestOf<Key>(periods: (Period<Key> | undefined)[]): Period<Key> | undefined {
  return periods.reduce((latest, next) => {
    if (!latest || !next) return latest ?? next;
    if (latest.key !== next.key) return latest.key > next.key ? latest : next;
    return { key: latest.key, spend: sumSpend([latest.spend, next.spend]) };
  }, undefined);
}

export const sumSpending = (all: readonly Spending[]): Spending => ({
  total: sumSpend(all.map(({ total }) => total)),
  day: latestOf(all.map(({ day }) => day)),
  sprint: latestOf(all.map(({ sprint }) => sprint)),
});

export const NO_SPENDING: Spending = { total: NO_SPEND };

export const chargeOf = ({ charged, usage, started, ended }: RunRecord): Spend =>
  charged ?? {
    usd: usage.costUsd,
    tokens: usage.inputTokens + usage.outputTokens,
    timeMs: Date.parse(ended) - Date.parse(started) || 0,
    toolCalls: 0,
    runs: 1,
  };

export const spendingOf = (runs: readonly RunRecord[]): Spending =>
  sumSpending(
    runs.map((run) => {
      const spend = chargeOf(run);
      return {
        total: spend,
        day: run.day === undefined ? undefined : { key: run.day, spend },
        sprint: run.sprint === undefined ? undefined : { key: run.sprint, spend },
      };
    }),
  );
