import { SPRINT_ANALYZER } from '../../engine/task/orchestration.js';
import { highestQuorum, type PairDefinition, type Pipeline } from './schema.js';
import { quoted, suggestion } from '../../wording.js';
import type { Path } from '../../yaml/document.js';

/** `path` starts below the root key, and `message` goes on from its name. */
export interface Problem {
  path: Path;
  message: string;
}

export type Problems = Generator<Problem>;

const SHARED_STATES = [
  'DRAFT',
  'BLOCKED',
  'INTEGRATION_FAILED',
  'MERGED',
  'ABANDONED',
  'SUPERSEDED',
];

export function* pairProblems(pipeline: Pipeline): Problems {
  const pairs = Object.entries(pipeline['role-pairs']);
  if (!pairs.length) yield { path: ['role-pairs'], message: 'is empty. Define at least one pair.' };
  yield* orchestratorProblems(pipeline);

  const owners = new Map(SHARED_STATES.map((state) => [state, 'Liza itself']));
  for (const [name, pair] of pairs) {
    const path = ['role-pairs', name];
    yield* roleProblems(pipeline, pair, path);
    yield* quorumProblems(pair, path);
    for (const [phase, state] of Object.entries(pair.states)) {
      if (state === undefined) continue;
      const owner = owners.get(state.toUpperCase());
      if (owner) {
        const message = `is ${quoted(state)}, a state that ${owner} uses. Give it its own name.`;
        yield { path: [...path, 'states', phase], message };
      }
      owners.set(state.toUpperCase(), `${name}.${phase}`);
    }
  }
}

function* orchestratorProblems({ roles }: Pipeline): Problems {
  const [first, second] = Object.keys(roles).filter(
    (name) => roles[name]?.type === 'orchestrator' && name !== SPRINT_ANALYZER,
  );
  if (!second) return;
  const message = `is orchestrator, as is that of ${first}. Keep one, beside ${SPRINT_ANALYZER}.`;
  yield { path: ['roles', second, 'type'], message };
}

function* roleProblems({ roles }: Pipeline, pair: PairDefinition, path: Path): Problems {
  for (const type of ['doer', 'reviewer'] as const) {
    const fitting = Object.keys(roles).filter((role) => roles[role]?.type === type);
    if (fitting.includes(pair[type])) continue;
    yield {
      path: [...path, type],
      message:
        `is ${quoted(pair[type])}, which is no role of type ${type}. ` +
        suggestion(pair[type], fitting),
    };
  }
}

function* quorumProblems(pair: PairDefinition, path: Path): Problems {
  if (highestQuorum(pair) === 1) return;
  for (const phase of ['partially-approved', 'reviewing-2'] as const) {
    if (pair.states[phase]) continue;
    const message = 'is missing, and a quorum above 1 needs it. Name that state.';
    yield { path: [...path, 'states', phase], message };
  }
  if (pair.states.clean) {
    const message = 'cannot go with a quorum above 1. Remove it, or lower the quorum.';
    yield { path: [...path, 'states', 'clean'], message };
  }
}
