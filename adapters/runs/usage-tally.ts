import { NO_USAGE, sumUsage, type Usage } from '../../domain/engine/budget/usage.js';
import type { AgentEvent, Tokens, UsageEvent } from '../providers/provider.js';

const plus = (usage: Usage, tokens?: Tokens): Usage =>
  sumUsage([usage, { ...NO_USAGE, ...tokens }]);

/** A total below the earlier runs' sum has started afresh, so all of it is this run's. */
function tokensSince(total: Tokens, earlier: Tokens): Tokens {
  const added = {
    inputTokens: total.inputTokens - earlier.inputTokens,
    cachedTokens: total.cachedTokens - earlier.cachedTokens,
    outputTokens: total.outputTokens - earlier.outputTokens,
  };
  return Object.values(added).some((count) => count < 0) ? total : added;
}

// `earlier` is a sum of differences, so it can pass an equal total by a rounding error.
const ROUNDING_USD = 1e-9;
export const costSince = (total: number, earlier: number): number =>
  total < earlier - ROUNDING_USD ? total : Math.max(0, total - earlier);

/** An answer's input is the whole conversation before it. Sums over answers tell nothing. */
export function contextTokensOf(event: AgentEvent): number | undefined {
  if (event.type !== 'usage' || event.covers !== 'step' || !event.tokens) return undefined;
  const { inputTokens, cachedTokens, outputTokens } = event.tokens;
  return inputTokens + cachedTokens + outputTokens || undefined;
}

/** Turns the overlapping reports of one run into what that run alone used. */
export class UsageTally {
  #turns = NO_USAGE;
  #steps = NO_USAGE;
  #stepId?: string;
  #costUsd?: number;
  #totalTokens?: Tokens;
  #totalCostUsd?: number;

  add({ covers, stepId, tokens, costUsd }: UsageEvent): void {
    if (covers === 'conversation') {
      this.#totalTokens = tokens ?? this.#totalTokens;
      this.#totalCostUsd = costUsd ?? this.#totalCostUsd;
      return;
    }
    if (stepId !== undefined && stepId === this.#stepId) return;
    this.#stepId = stepId;
    if (costUsd !== undefined) this.#costUsd = (this.#costUsd ?? 0) + costUsd;
    if (covers === 'step') {
      this.#steps = plus(this.#steps, tokens);
    } else if (tokens) {
      this.#turns = plus(this.#turns, tokens);
      this.#steps = NO_USAGE;
    }
  }

  since(earlier: Usage): Usage {
    const tokens = this.#totalTokens
      ? tokensSince(this.#totalTokens, earlier)
      : plus(this.#turns, this.#steps);
    const costUsd =
      this.#totalCostUsd === undefined
        ? this.#costUsd
        : costSince(this.#totalCostUsd, earlier.costUsd);
    return { ...tokens, costUsd: costUsd ?? 0, unpricedRuns: costUsd === undefined ? 1 : 0 };
  }
}
