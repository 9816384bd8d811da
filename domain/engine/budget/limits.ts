import { withDefaultCap } from './budget.js';
import type { Config } from '../../settings.js';

/** The part of the config that workflows decide by. Commands never enter a workflow. */
export type Limits = Pick<
  Config,
  | 'integrationBranch'
  | 'maxAgents'
  | 'maxCoderIterations'
  | 'maxReviewCycles'
  | 'maxFailedRuns'
  | 'budget'
> & {
  maxHandoffs: number;
  /** Of the person's clock, by which a day's budget begins anew. */
  utcOffsetMinutes?: number;
};

export const limitsOf = (config: Config): Limits => ({
  integrationBranch: config.integrationBranch,
  maxAgents: config.maxAgents,
  maxCoderIterations: config.maxCoderIterations,
  maxReviewCycles: config.maxReviewCycles,
  maxFailedRuns: config.maxFailedRuns,
  budget: withDefaultCap(config.budget),
  utcOffsetMinutes: 0 - new Date().getTimezoneOffset(),
  maxHandoffs: config.handoff.max,
});
