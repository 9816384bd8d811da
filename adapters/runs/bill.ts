import { lineOf, withDefaultCap, type Budget } from '../../domain/engine/budget/budget.js';
import { blindCharge, chargeFor, isTakenAtItsWord } from '../../domain/budget/charge.js';
import { priceOf, STAND_IN } from '../../domain/budget/price.js';
import { exhausted } from '../../domain/engine/budget/reserve.js';
import { NO_SPEND, type Allowance, type Measure } from '../../domain/engine/budget/spend.js';
import type { Config } from '../../domain/settings.js';
import type { RunRecord } from '../../domain/engine/task/run.js';
import { NO_USAGE, type Usage } from '../../domain/engine/budget/usage.js';
import type { JobResult } from '../jobs/job.js';
import { providerOf, type RunPlan } from './run-plan.js';
import type { RunSummary } from './transcript.js';
import { priced, type MeterSpec } from './meter.js';

export type Bill = Pick<RunRecord, 'usage' | 'costSource' | 'charged' | 'day' | 'sprint'>;

/** The part of the config that a run's bill depends on. */
export type Pricing = Pick<Config, 'prices' | 'budget'>;

export const meterSpecOf = (plan: RunPlan, { prices }: Pricing): MeterSpec => ({
  ...{ provider: plan.provider, custom: plan.custom, model: plan.model, prices },
  earlier: plan.resumed?.usage,
  allowance: plan.funds?.allowance ?? {},
});

/** Whether a runner could learn anything from the run's output in time to act on it. */
export function isMetered(plan: RunPlan): boolean {
  const { usd, tokens, toolCalls } = plan.funds?.allowance ?? {};
  const { reportsUsage, showsTools } = providerOf(plan);
  return (
    (reportsUsage === 'as-it-goes' && (usd ?? tokens) !== undefined) ||
    (showsTools && toolCalls !== undefined)
  );
}

/** The budget's key, if the run was held to a limit that the config sets for every run. */
export function runLimitMet(
  { funds }: RunPlan,
  measure: Measure,
  budget: Budget,
): string | undefined {
  const { key, name } = lineOf('run', measure);
  const limit = budget[key];
  return limit !== undefined && exhausted(funds?.allowance ?? {}, { [measure]: limit })
    ? name
    : undefined;
}

function reservedBy(plan: RunPlan, blind: Measure[], usage: Usage, budget: Budget): Allowance {
  const reserved = { ...plan.funds?.allowance };
  for (const measure of blind) {
    const least = measure === 'usd' ? priceOf(usage, STAND_IN) : 0;
    reserved[measure] = Math.min(
      reserved[measure] ?? 0,
      Math.max(least, blindCharge(budget, measure)),
    );
  }
  return isTakenAtItsWord(budget, Boolean(plan.custom)) ? { ...reserved, usd: 0 } : reserved;
}

/** What a run used, as far as can be known, and what the budgets are charged for it. */
export async function billOf(
  plan: RunPlan,
  config: Pricing,
  summary: RunSummary,
  job?: JobResult,
): Promise<Bill> {
  const { day, sprint } = plan.funds ?? {};
  if (!job) return { usage: NO_USAGE, charged: NO_SPEND, day, sprint };
  const timeMs = Date.parse(job.ended) - Date.parse(job.started);
  const { reportsUsage, showsTools } = providerOf(plan);
  const { usage, source } = await priced(summary, meterSpecOf(plan, config));
  const tokens = usage.inputTokens + usage.outputTokens;
  const wasRefused = summary.failure && !summary.toolCalls && !tokens && !usage.costUsd;
  if (wasRefused && summary.failure?.kind !== 'other') {
    // The provider turned it away, and waiting out a limit must not use up a budget of runs.
    return {
      usage: NO_USAGE,
      costSource: 'reported',
      charged: { ...NO_SPEND, timeMs },
      day,
      sprint,
    };
  }

  // A runaway's output may have been cut.
  const wasWatchedToTheEnd =
    reportsUsage === 'as-it-goes' && !['killed', 'runaway'].includes(job.ending.type) && tokens > 0;
  const isWhole = summary.hasTotal || wasWatchedToTheEnd;
  const hasNoFigures =
    reportsUsage === 'never' || (job.ending.type === 'exited' && !job.ending.code && !tokens);
  const blind: Measure[] = [
    ...(source === 'unknown' && (isWhole || hasNoFigures) ? (['usd'] as const) : []),
    ...(!isWhole && hasNoFigures ? (['tokens'] as const) : []),
    ...(showsTools ? [] : (['toolCalls'] as const)),
  ];
  const unknown = isWhole ? blind : ([...blind, 'usd', 'tokens'] as const);
  const seen = { usd: usage.costUsd, tokens, timeMs, toolCalls: summary.toolCalls, runs: 1 };
  const isKnown = isWhole && source !== 'unknown';
  return {
    usage: {
      ...usage,
      unpricedRuns: isKnown ? 0 : 1,
      ...(plan.billing === 'subscription' && { notionalUsd: usage.costUsd }),
    },
    costSource: isKnown ? source : 'unknown',
    charged: chargeFor(
      seen,
      [...unknown],
      reservedBy(plan, blind, usage, withDefaultCap(config.budget)),
    ),
    ...{ day, sprint },
  };
}
