import { count } from './text.js';

export interface Usage {
  /** Input that was not read from the provider's cache. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** The dollars that providers reported. */
  costUsd: number;
  /** Runs whose provider reported no cost. Their cost is unknown, not zero. */
  unpricedRuns: number;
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
    }),
    NO_USAGE,
  );

export function costLine(usage: Usage): string {
  const tokens = (usage.inputTokens + usage.cachedTokens + usage.outputTokens).toLocaleString('en');
  const unpriced = usage.unpricedRuns
    ? `, and ${count(usage.unpricedRuns, 'run')} whose provider reports no price`
    : '';
  const { costUsd } = usage;
  const dollars = costUsd > 0 && costUsd < 0.01 ? 'under $0.01' : `$${costUsd.toFixed(2)}`;
  return `${dollars}${unpriced} (${tokens} tokens)`;
}
