import type { Config } from './settings.js';

/** The part of the config that workflows decide by. Commands never enter a workflow. */
export type Limits = Pick<
  Config,
  | 'integrationBranch'
  | 'maxAgents'
  | 'maxCoderIterations'
  | 'maxReviewCycles'
  | 'maxFailedRuns'
  | 'budget'
>;

export const limitsOf = (config: Config): Limits => ({
  integrationBranch: config.integrationBranch,
  maxAgents: config.maxAgents,
  maxCoderIterations: config.maxCoderIterations,
  maxReviewCycles: config.maxReviewCycles,
  maxFailedRuns: config.maxFailedRuns,
  budget: config.budget,
});
