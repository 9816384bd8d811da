import assert from 'node:assert/strict';
import { standingOf } from '#src/domain/engine/project/waits.js';
import { recordOf } from '#src/domain/engine/project/allot.js';
import { summarizeTask } from '#src/domain/engine/project/project.js';
import { open, running, working, spent } from '#support/projects.js';
import { approval, CLAIM, doer, newTask, OPEN_GATES, PAIR } from '#support/tasks.js';
import { through, toApproved, toReview } from '#support/tasks.js';

const OTHERS = { open: newTask('open'), lost: { phase: { name: 'abandoned' } } };
const hold = (kind, more) => ({ kind, reason: kind, next: `end the ${kind}`, ...more });
const checkpoint = (parks) => ({ pipeline: { hold: hold('checkpoint'), parks, extraSlots: [] } });
const FIXABLE = { baseHold: hold('base', { isFixable: true }) };
const SPENT = { finished: spent(50) };
const PAUSED = { mode: 'paused' };
const [APPROVED, CHECKING] = [toApproved('c'), toReview('c').slice(0, 3)];
const DEFERRED = { type: 'deferred', until: 'noon', reason: 'No quota' };

/** `given` is what the project has given the task, or null if it has not started its workflow. */
function standing({ steps = [], fields, given = {}, project, others = [], ...circumstances }) {
  const task = through(newTask('t', fields), steps);
  const own = given ? [{ summary: summarizeTask(task), ready: true, ...given }] : [];
  const record = recordOf(running([...others, ...own], project, { maxAgents: 2 }));
  const find = (id) => OTHERS[id];
  const { state, reason, next } = standingOf(task, {
    record,
    hasWorker: true,
    find,
    ...circumstances,
  });
  return [state, reason, next].filter(Boolean).join(' | ');
}

const STANDINGS = {
  'needs-person': {
    'Stuck\nWhich? | liza tell t "…"': {
      steps: [CLAIM, doer('blocked', { reason: 'Stuck', questions: ['Which?'] })],
      assessment: { time: '2019', note: 'Of an earlier block' },
    },
    'why\nThe orchestrator: Log in | liza tell t "…"': {
      steps: [CLAIM, doer('unusable')],
      assessment: { time: '2021', note: 'Log in' },
    },
    'why | liza approve t if it is done already, or liza tell t "…"': {
      steps: [CLAIM, doer('blocked', { questions: [], mayBeDone: true })],
    },
    'Its spec, a.md, has changed since it was planned. | liza accept-spec-change': {
      steps: [{ type: 'hold-for-spec', spec: {} }],
      fields: { specRef: 'a.md' },
    },
    'The disk is full | liza unblock-task t': {
      steps: [...APPROVED, { type: 'faulted', reason: 'The disk is full' }],
    },
    'Spent | liza budget': { steps: [{ type: 'faulted', reason: 'Spent', isOverBudget: true }] },
    'It needs a person\'s approval. Why | liza diff t, then liza approve t or liza tell t "…"': {
      steps: [
        ...toReview('c', 'base', { ...OPEN_GATES, concerns: [{ detail: 'Why' }] }),
        approval('c'),
      ],
    },
    'It depends on lost, which will never be merged or was reverted. | liza unblock-task t to go on without, or liza cancel-task t':
      { fields: { dependsOn: ['open', 'lost'] } },
    'CI fails | mend it': {
      steps: APPROVED,
      fields: { delivery: {} },
      pullWait: { reason: 'CI fails', next: 'mend it', needsPerson: true },
    },
  },
  waiting: {
    'it waits for its subtasks | liza cancel-task t-sub-N to go on without one': {
      steps: [CLAIM, doer('forked', { count: 1 })],
    },
    'it depends on open | liza get open': { fields: { dependsOn: ['open'] } },
    'the project is not running | liza run': { project: { mode: 'idle' } },
    'no worker is running | liza run': { steps: [CLAIM], given: { granted: 2 }, hasWorker: false },
    'the project is paused | liza resume': { steps: APPROVED, project: PAUSED },
    'the project is held (budget) | liza budget --project-usd MORE, then liza run': {
      project: SPENT,
    },
    'the project is held (base) | end the base': { project: FIXABLE },
    'the project is held (checkpoint) | end the checkpoint': { project: checkpoint(true) },
    'the project is held (moved) | end the moved': {
      steps: APPROVED,
      project: { queueHold: hold('moved') },
    },
    'the base is being synced and checked | liza stop': { project: { sync: {} } },
    'it is a draft | see it': {
      steps: APPROVED,
      fields: { delivery: {} },
      pullWait: { reason: 'it is a draft', next: 'see it' },
    },
    'its provider is unavailable until noon: No quota | liza recover-task t': {
      steps: [CLAIM, DEFERRED],
      fields: { delivery: {} },
    },
    'its remote is unavailable until noon: No quota | liza recover-task t': {
      steps: [DEFERRED],
      fields: { delivery: {} },
    },
    "it waits for the last sprint's lessons | liza cancel-task _a": {
      given: null,
      others: [
        open('b', { next: 'doer' }),
        open('_a', { next: 'doer', role: { name: 'sprint-analyzer' } }),
      ],
    },
    'coder has max-instances 1 | raise that in .liza/pipeline.yaml': {
      steps: [CLAIM],
      fields: { pair: { ...PAIR, doer: { name: 'coder', maxInstances: 1 } } },
    },
    'the runs under way have reserved the rest of the budget | liza budget': {
      steps: [CLAIM],
      others: [working('a', 'doer', { funds: { allowance: { usd: 49 } } })],
    },
    'its host does not answer | start its worker, or the task moves on after 4 s': {
      steps: [{ ...CLAIM, stay: { host: 'far' } }],
      project: { hosts: [{ name: 'far', silentMs: 3000, lostAfterMs: 4000 }] },
    },
    'it needs one of the 2 agent slots | raise max_agents in .liza/config.yaml, then liza resume': {
      given: null,
      others: [working('a', 'doer'), working('b', 'doer')],
    },
    'it would conflict with a in a.js | liza get a': {
      given: null,
      rival: { id: 'a', file: 'a.js' },
    },
    'it is about to start | liza logs -f': { given: null },
  },
};

describe('an unfinished task', () => {
  for (const [state, cases] of Object.entries(STANDINGS)) {
    for (const [words, situation] of Object.entries(cases)) {
      it(`says why it waits, and what ends that: ${words.split(/\n| \| /)[0]}`, () =>
        assert.equal(standing(situation), `${state} | ${words}`));
    }
  }

  it('is at work under a pause or a hold that does not stop its step', () => {
    const given = { slot: 1 };
    for (const [doing, situation] of [
      ['the doer is at work', { steps: [CLAIM], given: { granted: 2 }, project: PAUSED }],
      [
        'the doer is at work, and the tester is at work',
        { steps: [CLAIM], given: { granted: 2, tester: { slot: 2 } } },
      ],
      [
        'the tester is at work',
        {
          steps: toReview('c', 'base', { ...OPEN_GATES, needsAcceptance: true }),
          given: { tester: { slot: 2 } },
          project: PAUSED,
        },
      ],
      ['its work is being committed', { steps: CHECKING.slice(0, 2), project: PAUSED }],
      ['its worktree is being put away', { steps: [{ type: 'cancel' }], project: PAUSED }],
      [
        'it is in the merge queue',
        { steps: APPROVED, project: { ...SPENT, loginHold: hold('login') } },
      ],
      ['it is being pushed', { steps: APPROVED, fields: { delivery: {} }, project: SPENT }],
      [
        'it is going through the gates',
        { steps: CHECKING, given, project: { queueHold: hold('moved') } },
      ],
      ['it is going through the gates', { steps: CHECKING, given, project: SPENT }],
      ['its worktree is being set up', { given, project: checkpoint(false) }],
      ['its worktree is being set up', { given, fields: { fixesBase: true }, project: FIXABLE }],
      ['the doer is at work', { steps: [CLAIM], given, fields: { dependsOn: ['lost'] } }],
    ])
      assert.equal(standing(situation), `working | ${doing}`);
  });
});
