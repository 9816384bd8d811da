import { readFileSync } from 'node:fs';
import { packagePath } from '#src/adapters/system/places.js';
import { parseConfig } from '#src/domain/input/config/config.js';
import { parsePipeline, rolePairOf } from '#src/domain/input/pipeline/pipeline.js';
import { limitsOf } from '#src/domain/engine/budget/limits.js';
import { createTask } from '#src/domain/engine/task/task.js';
import { transition } from '#src/domain/engine/task/transition.js';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';

export const PIPELINE = readFileSync(packagePath('pipelines/pair.yaml'), 'utf8');
export const PAIR = rolePairOf(parsePipeline(PIPELINE, 'pair.yaml'));
export const NOW = {
  time: '2020-01-01T00:00:00.000Z',
  limits: limitsOf(parseConfig('', 'config')),
};

let sequence = 0;

export const newTask = (id, fields = {}) =>
  createTask(
    {
      id,
      description: `Do ${id}`,
      doneWhen: 'Done',
      priority: 1,
      dependsOn: [],
      type: 'coding',
      pair: PAIR,
      ...fields,
    },
    { sequence: ++sequence, batch: 'batch', created: NOW.time },
  );

/** The event of a run that has ended, for the task as it stands. */
export const ran = (task, roleType, outcome, fields = {}) => ({
  type: 'ran',
  report: {
    ...{ step: task.step, roleType, agent: `${roleType}-1`, provider: 'script', vendor: roleType },
    ...{ started: NOW.time, ended: NOW.time, usage: NO_USAGE, outcome, ...fields },
  },
});

export const OPEN_GATES = {
  outcome: 'open',
  receipts: [],
  items: '[]',
  itemCount: 0,
  concerns: [],
};

/** Each step is an event, or a function that makes one from the task. */
export const through = (task, steps, now = NOW) =>
  steps.reduce(
    (at, step) => transition(at, typeof step === 'function' ? step(at) : step, now),
    task,
  );

export const toReview = (commit, baseCommit = 'base', result = OPEN_GATES) => [
  { type: 'claimed', baseCommit, agent: 'coder-1' },
  (task) => ran(task, 'doer', { type: 'submitted' }, { checkpoint: '{}' }),
  { type: 'committed', commit, baseCommit },
  { type: 'checked', commit, result },
];

export const approval =
  (commit, fields, accepted = []) =>
  (task) =>
    ran(task, 'reviewer', { type: 'approved', commit, accepted }, fields);

export const CLAIM = { type: 'claimed', baseCommit: 'base', agent: 'coder-1' };

const endOf = (roleType) => (type, outcome, fields) => (task) =>
  ran(task, roleType, { type, reason: 'why', ...outcome }, fields);

/** A step that ends the doer's run, or the reviewer's, with an outcome of this type. */
export const [doer, reviewer] = ['doer', 'reviewer'].map(endOf);

export const answer = (outcome, more) => (task) => ({
  type: 'merge-answered',
  commit: task.reviewCommit,
  result: { outcome, ...more },
});

export const toApproved = (commit) => [...toReview(commit), approval(commit)];

export const within = (limits) => ({ ...NOW, limits: { ...NOW.limits, ...limits } });

export const lastEvent = ({ history }) => history.at(-1).event;
