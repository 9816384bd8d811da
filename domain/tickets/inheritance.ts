import type { Budget } from '../engine/budget/budget.js';
import type { Config } from '../settings.js';
import type { RepositoryRoute } from './settings.js';

/** By key of the file, what does not depend on a repository's own files and branches. */
const INHERITED = {
  tracker: ['tracker'],
  pr: ['pr'],
  reactions: ['reactions'],
  agents: ['agents'],
  routing: ['routing'],
  prices: ['prices'],
  max_agents: ['maxAgents'],
  max_coder_iterations: ['maxCoderIterations'],
  max_review_cycles: ['maxReviewCycles'],
  max_failed_runs: ['maxFailedRuns'],
  breaker: ['breaker'],
  handoff: ['handoff'],
  timeouts: ['timeouts'],
  notify: ['notify'],
  sandbox: ['sandbox', 'sandboxRules'],
} satisfies Record<string, (keyof Config)[]>;

/** Line by line, so that raising one cap in a repository lifts no other. */
function budgetOf(own: Budget, { projectUsd, hasNoDefault, ...rest }: Budget): Budget {
  const hasOwnCap = own.projectUsd ?? own.hasNoDefault;
  const cap = projectUsd ? { projectUsd } : hasNoDefault && { hasNoDefault };
  return { ...rest, ...(!hasOwnCap && cap), ...own };
}

/** The config of a repository that `top` lists under `route`. `written` are the keys of its own file. */
export function inherit(
  own: Config,
  written: string[],
  top: Config,
  route: RepositoryRoute,
): Config {
  const taken = Object.entries(INHERITED)
    .flatMap(([key, fields]) => (written.includes(key) ? [] : fields))
    .map((field) => [field, top[field]] as const);
  const server = own.forge?.kind ? undefined : top.forge;
  return {
    ...own,
    ...Object.fromEntries(taken),
    providers: { ...top.providers, ...own.providers },
    budget: budgetOf(own.budget, top.budget),
    forge: { kind: server?.kind, url: server?.url, ...own.forge },
    baseBranch: own.baseBranch ?? route.baseBranch,
    // All must route alike, or a ticket would be taken twice or never.
    repos: top.repos,
  };
}
