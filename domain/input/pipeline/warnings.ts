import { operationsOf } from '../../requests/operations.js';
import { analysisPairsOf, downstreamOf, entryPointsOf, rootAbove } from './graph.js';
import type { Problems } from './pairs.js';
import type { Pipeline } from './schema.js';
import { quoted, suggestion } from '../../wording.js';

/** Upstream's own files list these. Liza has no need of them, and they are no typing mistakes. */
const UPSTREAM_OPERATIONS = `add-task amend-plan analyze apply-dependency-repair
  assess-hypothesis-exhausted await-resubmission await-verdict clear-stale-review-claims
  delete-agent narrow-inherited-dependencies plan-check reaffirm-proof reconcile-merged
  reconcile-verdict record-rejection-rca repair-superseded-dependencies replace-task
  reserve-provider resume-rejection-rca retarget-dependency update-sprint-metrics`.split(/\s+/);

/** What loads, but is unlikely to be what its writer meant. */
export function* pipelineWarnings(pipeline: Pipeline, builtInRoles: string[]): Problems {
  for (const [name, role] of Object.entries(pipeline.roles)) {
    if (!builtInRoles.includes(name) && !role['prompt-file']) {
      const message = `has no prompt-file, so it is told only what any ${role.type} is. Add one.`;
      yield { path: ['roles', name], message };
    }
    const known: string[] = operationsOf({ name }, role.type);
    for (const [index, operation] of (role['allowed-operations'] ?? []).entries()) {
      if (known.includes(operation) || UPSTREAM_OPERATIONS.includes(operation)) continue;
      yield {
        path: ['roles', name, 'allowed-operations', index],
        message: `is ${quoted(operation)}, which no ${role.type} can run. ${suggestion(operation, known)}`,
      };
    }
  }
  yield* unreachablePairs(pipeline);
}

function* unreachablePairs(pipeline: Pipeline): Problems {
  const entries = [...entryPointsOf(pipeline).values()];
  // With no entry point, each task names its pair.
  if (!entries.length) return;
  const { slices, wholes } = analysisPairsOf(pipeline);
  const roots = entries.flatMap((pair) => rootAbove(pipeline, pair) ?? []);
  const starts = [...entries, ...roots, ...slices, ...wholes];
  const reached = new Set(starts.flatMap((pair) => [pair, ...downstreamOf(pipeline, pair)]));
  for (const pair of Object.keys(pipeline['role-pairs'])) {
    if (reached.has(pair)) continue;
    const message = 'is reached by no goal. Lead an entry point or a transition to it.';
    yield { path: ['role-pairs', pair], message };
  }
}
