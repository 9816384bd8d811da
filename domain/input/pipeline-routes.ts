import type { Problems } from './pipeline-pairs.js';
import type { Pipeline, Transition } from './pipeline-schema.js';
import { quoted, suggestion } from './wording.js';
import type { Path } from './yaml-document.js';

/** The pair and phase that an end such as `coding-pair.approved` stands for. */
interface End {
  sub: string;
  pair: string;
  phase: string;
}

interface Route {
  transition: Transition;
  path: Path;
  /** Every end that may be written at the transition's place in the file. */
  ends: Map<string, End>;
  crosses: boolean;
}

export function* routeProblems(pipeline: Pipeline): Problems {
  const subs = Object.entries(pipeline['sub-pipelines']);
  for (const [sub, { steps }] of subs) {
    const path = ['sub-pipelines', sub, 'steps'];
    if (!steps.length) yield { path, message: 'is empty. List at least one role pair.' };
    for (const [index, step] of steps.entries()) {
      yield* unknown(step, Object.keys(pipeline['role-pairs']), 'role pair', [...path, index]);
    }
  }

  const routes = routesOf(pipeline);
  yield* transitionProblems(routes);
  yield* rootProblems(pipeline, routes);
  yield* conditionProblems(pipeline, routes);

  const steps = subs.flatMap(([sub, { steps }]) => steps.map((step) => `${sub}.${step}`));
  for (const [name, step] of Object.entries(pipeline['entry-points'])) {
    yield* unknown(step, steps, 'sub-pipeline.pair', ['entry-points', name]);
  }
}

function* unknown(value: string, known: string[], kind: string, path: Path): Problems {
  if (known.includes(value)) return;
  yield { path, message: `is ${quoted(value)}, which is no ${kind}. ${suggestion(value, known)}` };
}

function routesOf(pipeline: Pipeline): Route[] {
  const routes: Route[] = [];
  const everyEnd = new Map<string, End>();
  for (const [sub, { steps, transitions }] of Object.entries(pipeline['sub-pipelines'])) {
    const ends = new Map<string, End>();
    for (const pair of steps) {
      for (const [phase, state] of Object.entries(pipeline['role-pairs'][pair]?.states ?? {})) {
        if (state === undefined) continue;
        ends.set(`${pair}.${phase}`, { sub, pair, phase });
        everyEnd.set(`${sub}.${pair}.${phase}`, { sub, pair, phase });
      }
    }
    for (const [index, transition] of transitions.entries()) {
      const path = ['sub-pipelines', sub, 'transitions', index];
      routes.push({ transition, path, ends, crosses: false });
    }
  }
  for (const [index, transition] of pipeline['pipeline-transitions'].entries()) {
    const path = ['pipeline-transitions', index];
    routes.push({ transition, path, ends: everyEnd, crosses: true });
  }
  return routes;
}

const sourceOf = ({ transition, ends }: Route): End | undefined => ends.get(transition.from);

function* transitionProblems(routes: Route[]): Problems {
  const names = new Set<string>();
  for (const { transition, path, ends, crosses } of routes) {
    const { name, from, to } = transition;
    if (names.has(name)) {
      const message = `is ${quoted(name)}, like an earlier transition's. Rename one of them.`;
      yield { path: [...path, 'name'], message };
    }
    names.add(name);

    const kind = crosses ? 'sub-pipeline.pair.phase' : 'pair.phase of this sub-pipeline';
    yield* unknown(from, [...ends.keys()], kind, [...path, 'from']);
    yield* unknown(to, [...ends.keys()], kind, [...path, 'to']);
    if (crosses && ends.get(from)?.sub === ends.get(to)?.sub) {
      yield { path, message: "stays in one sub-pipeline. Move it to that one's transitions." };
    }
  }
}

function* rootProblems(pipeline: Pipeline, routes: Route[]): Problems {
  for (const [name, pair] of Object.entries(pipeline['role-pairs'])) {
    if (!pair['decomposition-root']) continue;
    const { length } = routes.filter(
      ({ crosses, transition: { from, trigger, cardinality } }) =>
        !crosses &&
        from === `${name}.approved` &&
        trigger === 'auto' &&
        cardinality === 'per-subtask',
    );
    if (length === 1) continue;
    yield {
      path: ['role-pairs', name, 'decomposition-root'],
      message:
        `is set, but its sub-pipeline has ${length} auto, per-subtask transitions from ` +
        `${name}.approved. Give it exactly one.`,
    };
  }
}

function* conditionProblems(pipeline: Pipeline, routes: Route[]): Problems {
  const taken = new Set<string>();
  for (const route of routes) {
    const { when, cardinality, trigger } = route.transition;
    if (!when) continue;
    const path = [...route.path, 'when'];
    const pair = sourceOf(route)?.pair ?? '';
    if (pipeline['role-pairs'][pair]?.doer !== 'architect' || cardinality !== 'per-subtask') {
      yield {
        path,
        message: "fits only a per-subtask transition from an architect's pair. Remove it.",
      };
    }
    if (when === 'coding-allocation' && trigger !== 'manual') {
      yield { path, message: `is ${when}, which a person must start. Set trigger to manual.` };
    }
    if (taken.has(`${pair} ${when}`)) {
      yield { path, message: `is ${when} on a second transition from ${pair}. Keep one of them.` };
    }
    taken.add(`${pair} ${when}`);
  }
}
