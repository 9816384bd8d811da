import { findCycle } from '../../scheduling/dependencies.js';
import type { Problems } from './pairs.js';
import type { Pipeline, Transition } from './schema.js';
import { quoted, suggestion } from '../../wording.js';
import type { Path } from '../../yaml/document.js';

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
  for (const route of routes) yield* shapeProblems(route);
  yield* childIdProblems(routes);
  yield* cycleProblems(routes);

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

function* shapeProblems({ transition, path, ends }: Route): Problems {
  const { from, to, cardinality } = transition;
  if (!['approved', 'clean'].includes(ends.get(from)?.phase ?? '')) {
    const message = `is ${quoted(from)}, where a task is not finished. End it in .approved or .clean.`;
    yield { path: [...path, 'from'], message };
  }
  if (ends.get(to)?.phase !== 'initial') {
    const message = `is ${quoted(to)}, where no new task can start. End it in .initial.`;
    yield { path: [...path, 'to'], message };
  }
  for (const key of ['join', 'on-abandoned'] as const) {
    if (transition[key] === undefined || cardinality === 'many-to-one') continue;
    yield { path: [...path, key], message: 'fits only a many-to-one transition. Remove it.' };
  }
}

/** A child's id is its source's, then the slug, then its place if there are several. */
function* childIdProblems(routes: Route[]): Problems {
  const earlier = new Map<string, Transition[]>();
  for (const route of routes) {
    const { transition, path } = route;
    const { name, when, cardinality, 'task-slug': slug = name } = transition;
    if (/\.\.|\.(lock)?$/.test(slug)) {
      const message = `is ${quoted(name)}, which cannot be part of a task's id. Add a task-slug.`;
      yield { path: [...path, 'name'], message };
    }
    const source = sourceOf(route);
    const key = `${source?.pair} ${source?.phase} ${cardinality} ${slug.toLowerCase()}`;
    const alike = earlier.get(key) ?? [];
    // An output takes only one of two routes that each have a condition.
    const twin = alike.find((other) => !when || !other.when);
    if (twin) {
      const message = `would give its tasks the same ids as ${twin.name}. Give it another task-slug.`;
      yield { path, message };
    }
    earlier.set(key, [...alike, transition]);
  }
}

function* cycleProblems(routes: Route[]): Problems {
  const leaving = (pair?: string): Route[] => routes.filter((one) => sourceOf(one)?.pair === pair);
  const targetOf = ({ transition, ends }: Route): string => ends.get(transition.to)?.pair ?? '';
  const cycle = findCycle(routes.map(targetOf), (pair) => leaving(pair).map(targetOf));
  const closing = cycle && leaving(cycle.at(-2)).find((route) => targetOf(route) === cycle.at(-1));
  if (!closing) return;
  yield {
    path: closing.path,
    message: `closes a circle, in which work would never end: ${cycle.join(' > ')}. Remove one of its transitions.`,
  };
}
