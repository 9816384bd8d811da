// Also a bundle of its own, which a runner loads only for a run that has something to measure.
import { priceOf, STAND_IN, type Rates } from '../../domain/budget/price.js';
import { exhausted } from '../../domain/engine/budget/reserve.js';
import type { Allowance, Measure } from '../../domain/engine/budget/spend.js';
import type { CommandProviderSettings } from '../../domain/settings.js';
import type { CostSource } from '../../domain/engine/task/run.js';
import type { Usage } from '../../domain/engine/budget/usage.js';
import { pathOf } from '../jobs/job-record.js';
import { providerOf } from './run-plan.js';
import { RunReader, type RunSummary } from './transcript.js';
import { ratesFor } from './prices.js';

export interface MeterSpec {
  provider: string;
  custom?: CommandProviderSettings;
  model?: string;
  /** What the earlier runs of a resumed conversation summed to. */
  earlier?: Usage;
  prices?: Record<string, Rates>;
  allowance: Allowance;
}

/** The usage so far, with the provider's own cost, or else one worked out from its tokens. */
export async function priced(
  { usage, model }: Pick<RunSummary, 'usage' | 'model'>,
  spec: MeterSpec,
): Promise<{ usage: Usage; source: CostSource }> {
  const tokens = usage.inputTokens + usage.cachedTokens + usage.outputTokens;
  const named = model ?? spec.model ?? providerOf(spec).assumedModel;
  // Some CLIs report 0 for a model whose price they lack.
  if (!usage.unpricedRuns && (usage.costUsd > 0 || !tokens)) return { usage, source: 'reported' };
  const rates = tokens ? await ratesFor([named, spec.model], spec.prices) : undefined;
  if (!rates) return { usage: { ...usage, unpricedRuns: 1 }, source: 'unknown' };
  return {
    usage: { ...usage, costUsd: priceOf(usage, rates), unpricedRuns: 0 },
    source: 'estimated',
  };
}

/** What a run under way is held to have used. A model with no price is taken for a dear one. */
export async function usedSoFar(
  seen: RunSummary,
  spec: MeterSpec,
): Promise<Record<'usd' | 'tokens', number>> {
  const { usage } = spec.allowance.usd === undefined ? seen : await priced(seen, spec);
  const usd = usage.unpricedRuns ? priceOf(usage, STAND_IN) : usage.costUsd;
  return { usd, tokens: usage.inputTokens + usage.outputTokens };
}

/** Follows a run's output. Each call gives the measure of which it has used all that it may. */
export function openMeter(job: string, spec: MeterSpec): () => Promise<Measure | undefined> {
  const reader = new RunReader(
    { job, stdout: pathOf(job, 'stdout') },
    providerOf(spec),
    spec.earlier,
  );
  let verdict: Measure | undefined;
  return async () => {
    if (!(await reader.readOn())) return verdict;
    const seen = reader.summary();
    const { usd, tokens } = await usedSoFar(seen, spec);
    // A call is counted as it begins, and the last one that is allowed must be left to finish.
    const toolCalls = seen.toolCalls - 1;
    verdict = exhausted({ usd, tokens, toolCalls }, spec.allowance);
    return verdict;
  };
}
