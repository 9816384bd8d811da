import { count, grouped } from '../text.js';

export interface Usage {
  /** Input that was not read from the provider's cache. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** As providers reported it, or as their tokens come to at list prices. */
  costUsd: number;
  /** Runs whose cost is unknown, which is not zero. */
  unpricedRuns: number;
  /** The part of the cost that a subscription covers. */
  notionalUsd?: number;
}

export const NO_USAGE: Usage = {
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  costUsd: 0,
  unpricedRuns: 0,
};

export const sumUsage = (usages: readonly Usage[]): Usage =>
  usages.reduce(
    (sum, usage) => ({
      inputTokens: sum.inputTokens + usage.inputTokens,
      cachedTokens: sum.cachedTokens + usage.cachedTokens,
      outputTokens: sum.outputTokens + usage.outputTokens,
      costUsd: sum.costUsd + usage.costUsd,
      unpricedRuns: sum.unpricedRuns + usage.unpricedRuns,
      ...((sum.notionalUsd ?? usage.notionalUsd) && {
        notionalUsd: (sum.notionalUsd ?? 0) + (usage.notionalUsd ?? 0),
      }),
    }),
    NO_USAGE,
  );

export const dollars = (usd: number): string =>
  usd > 0 && usd < 0.01 ? 'under $0.01' : `$${usd.toFixed(2)}`;

/** Without the noise that adding fractions leaves. */
export const rounded = (amount: number): number => Number(amount.toFixed(6));

export function costLine(usage: Usage): string {
  const tokens = grouped(usage.inputTokens + usage.cachedTokens + usage.outputTokens);
  const { costUsd, unpricedRuns, notionalUsd } = usage;
  const unpriced = unpricedRuns ? `, and ${count(unpricedRuns, 'run')} of unknown cost` : '';
  const notional = notionalUsd ? `; ${dollars(notionalUsd)} is notional, on a subscription` : '';
  return `${dollars(costUsd)}${unpriced} (${tokens} tokens${notional})`;
}
