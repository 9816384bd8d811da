import { LizaError } from '../../engine/errors.js';
import type { TaskDraft } from '../../tasks/draft.js';
import type { Route } from '../../engine/role-pair.js';
import { SPRINT_ANALYZER } from '../../engine/task/orchestration.js';
import type { Pipeline, Transition } from './schema.js';

// How the pairs of a checked pipeline connect. It loads no schema library.

export interface Edge extends Route {
  source: string;
}

const DEFAULT_PAIR = 'coding-pair';

const TYPES: Record<string, string> = {
  coder: 'coding',
  'code-planner': 'planning',
  'epic-planner': 'epic-planning',
  'us-writer': 'us-writing',
  architect: 'architecture',
};

/** Names may hold dots, so an end is matched against the names and not split. */
function endOf(pipeline: Pipeline, end: string, crosses: boolean): { pair: string; phase: string } {
  const [step, phase] = [end.slice(0, end.lastIndexOf('.')), end.slice(end.lastIndexOf('.') + 1)];
  return { pair: crosses ? pairAt(pipeline, step) : step, phase };
}

/** The pair of a `sub-pipeline.pair`. */
function pairAt(pipeline: Pipeline, step: string): string {
  const pairs = Object.entries(pipeline['sub-pipelines']).flatMap(([sub, { steps }]) =>
    steps.filter((pair) => `${sub}.${pair}` === step),
  );
  return pairs[0] ?? step;
}

export function edgesOf(pipeline: Pipeline): Edge[] {
  const edge =
    (crosses: boolean) =>
    (transition: Transition): Edge => {
      const { name, trigger, cardinality, when } = transition;
      const from = endOf(pipeline, transition.from, crosses);
      return {
        ...{ name, trigger, cardinality, crosses, ...(when && { when }) },
        source: from.pair,
        from: from.phase === 'clean' ? 'clean' : 'approved',
        to: endOf(pipeline, transition.to, crosses).pair,
        slug: transition['task-slug'] ?? name,
        join: transition.join ?? 'all',
        onAbandoned: transition['on-abandoned'] ?? 'skip',
      };
    };
  const inner = Object.values(pipeline['sub-pipelines']).flatMap(({ transitions }) => transitions);
  return [...inner.map(edge(false)), ...pipeline['pipeline-transitions'].map(edge(true))];
}

export const routesFrom = (pipeline: Pipeline, pair: string): Route[] =>
  edgesOf(pipeline).flatMap(({ source, ...route }) => (source === pair ? route : []));

/** The pairs that work in `pair` can lead to. */
export function downstreamOf(pipeline: Pipeline, pair: string): Set<string> {
  const edges = edgesOf(pipeline);
  const reached = new Set([pair]);
  for (const at of reached) for (const { source, to } of edges) if (source === at) reached.add(to);
  reached.delete(pair);
  return reached;
}

/** By name, the pair in which a goal starts. */
export const entryPointsOf = (pipeline: Pipeline): Map<string, string> =>
  new Map(
    Object.entries(pipeline['entry-points']).map(([name, step]) => [name, pairAt(pipeline, step)]),
  );

/** The pair that splits a goal which is too large for one task of `pair`. */
export const rootAbove = (pipeline: Pipeline, pair: string): string | undefined =>
  edgesOf(pipeline).find(
    ({ source, to, crosses }) =>
      to === pair && !crosses && pipeline['role-pairs'][source]?.['decomposition-root'],
  )?.source;

/** The pairs that Liza starts when coding settles: for each plan's slice, and for the whole. */
export function analysisPairsOf(pipeline: Pipeline): { slices: string[]; wholes: string[] } {
  const led = new Set([
    ...edgesOf(pipeline).map(({ to }) => to),
    ...entryPointsOf(pipeline).values(),
  ]);
  const pairs = Object.entries(pipeline['role-pairs'])
    .filter(([name, { states }]) => states.clean && !led.has(name))
    .map(([name]) => name);
  const isSlice = (name: string): boolean => name.startsWith('slice-');
  return { slices: pairs.filter(isSlice), wholes: pairs.filter((name) => !isSlice(name)) };
}

export const orchestratorOf = ({ roles }: Pipeline): string | undefined =>
  Object.keys(roles).find(
    (name) => roles[name]?.type === 'orchestrator' && name !== SPRINT_ANALYZER,
  );

export const slugOf = (pipeline: Pipeline, pair: string): string =>
  pipeline['role-pairs'][pair]?.['task-slug'] ?? pair.replace(/-pair$/, '');

/** The `type` of a pair's tasks. Only `coding` has to prove itself with tests. */
export function taskTypeOf(pipeline: Pipeline, name: string): string {
  const pair = pipeline['role-pairs'][name];
  if (pair?.states.clean) return 'integration';
  if (pair && Object.hasOwn(TYPES, pair.doer)) return TYPES[pair.doer] ?? 'coding';
  return routesFrom(pipeline, name).some(({ cardinality }) => cardinality === 'per-subtask')
    ? 'planning'
    : 'coding';
}

export function defaultPairOf(pipeline: Pipeline): string {
  const names = Object.keys(pipeline['role-pairs']);
  if (names.includes(DEFAULT_PAIR)) return DEFAULT_PAIR;
  if (names.length === 1 && names[0]) return names[0];
  throw new LizaError(
    'pipeline_config',
    `The pipeline has no ${DEFAULT_PAIR} to use by default. ` +
      `Give the task a role_pair: ${names.join(', ')}.`,
  );
}

/** Fills in a task's pair from its type, and its type from its pair. */
export function placeDraft(pipeline: Pipeline, draft: TaskDraft, usual?: string): TaskDraft {
  const ofType = Object.entries(pipeline['role-pairs']).findLast(
    ([name, pair]) => !pair['decomposition-root'] && taskTypeOf(pipeline, name) === draft.type,
  )?.[0];
  const isCoding = draft.type === 'coding';
  const rolePair =
    draft.rolePair ?? (isCoding ? undefined : ofType) ?? usual ?? defaultPairOf(pipeline);
  return { ...draft, rolePair, type: isCoding ? taskTypeOf(pipeline, rolePair) : draft.type };
}
