import assert from 'node:assert/strict';
import {
  queueModeOf,
  intakeOrderFor,
  pullOrderFor,
  recordOf,
} from '#src/domain/engine/project/allot.js';
import { wakePollers, takeNews } from '#src/domain/engine/project/pollers.js';
import { isBusy } from '#src/domain/engine/project/project.js';
import { open, running, spent, working } from '#support/projects.js';

const PAUSED = { mode: 'paused' };
const FIXABLE = { baseHold: { kind: 'base', isFixable: true } };
const LOGGED_OUT = { loginHold: { kind: 'login' } };
const steered = (more) => ({ pipeline: { extraSlots: [], ...more } });

describe('the gate for merges', () => {
  it('is open only while the project runs with nothing against it', () => {
    for (const [state, gate] of [
      [{}, 'open'],
      [LOGGED_OUT, 'open'],
      [steered({ hold: {} }), 'open'],
      [FIXABLE, 'fixes-only'],
      [{ baseHold: {} }, 'closed'],
      [{ ...FIXABLE, damageHold: {} }, 'closed'],
      [{ sync: {} }, 'closed'],
      [steered({ parks: true }), 'closed'],
      [PAUSED, 'closed'],
      [{ mode: 'idle' }, 'closed'],
      [{ mode: 'stopped' }, 'stopped'],
    ])
      assert.equal(queueModeOf(running([], state)), gate, JSON.stringify(state));
  });
});

describe('a project', () => {
  const merging = (withdrawn) => open('a', { next: 'merge', merge: { withdrawn } });
  const at = (next) => open('a', { next });
  const isSettled = (tasks, state) => recordOf(running(tasks, state)).settled;

  const BUSY = {
    'a task can be granted a step': [[open('a')]],
    'a run goes on under a pause': [[working('a', 'doer'), open('b')], PAUSED],
    'work is committed under a pause': [[at('commit')], PAUSED],
    'a worktree is put away under a pause': [[at('retire')], PAUSED],
    'a merge is queued': [[merging(false)]],
    'a withdrawn merge awaits its answer': [[merging(true)], PAUSED],
    'a task waits out its provider': [[at('back-off')]],
    'the board may hold more': [[], { mayHaveReady: true }],
    'the base is synced': [[], { sync: {} }],
    'the pipeline has news': [[], steered({ isDue: true })],
    'the pipeline is at work': [[], steered({ isBusy: true })],
  };
  for (const [when, [tasks, state]] of Object.entries(BUSY))
    it(`is not settled while ${when}`, () => assert.equal(isSettled(tasks, state), false));

  const SETTLED = {
    'its only task is blocked': [[open('a', { next: undefined })], steered()],
    'a pause holds its tasks and the board': [[at('doer')], { ...PAUSED, mayHaveReady: true }],
    'a pause holds a merge': [[merging(false)], PAUSED],
    'a pause holds a pull request': [[at('deliver')], PAUSED],
    'a pause holds a retry': [[at('back-off')], PAUSED],
    'a failing base holds a merge': [[merging(false)], FIXABLE],
    'the queue is held': [[merging(false)], { queueHold: {} }],
    'no run could follow a retry': [[at('back-off')], LOGGED_OUT],
  };
  for (const [when, [tasks, state]] of Object.entries(SETTLED))
    it(`is settled when ${when}`, () => assert.equal(isSettled(tasks, state), true));

  it('stays busy while the queue may lift its hold, or a service is followed', () => {
    const records = [
      { settled: false },
      { settled: true, queueHold: {} },
      { settled: true, isFollowing: true },
    ];
    assert.deepEqual(records.map(isBusy), [true, true, true]);
    assert.deepEqual([{ settled: true }, undefined].map(isBusy), [false, false]);
  });

  it('shows every hold', () => {
    const holds = {
      damageHold: { kind: 'damage' },
      queueHold: { kind: 'moved' },
      ...FIXABLE,
      ...LOGGED_OUT,
    };
    const record = recordOf(running([], { ...holds, ...steered({ hold: { kind: 'breaker' } }) }));
    assert.deepEqual(
      record.holds.map(({ kind }) => kind),
      ['damage', 'base', 'moved', 'login', 'breaker'],
    );
  });
});

describe("a pull request's workflow", () => {
  const delivering = (summary, rest) => open('a', { next: 'deliver', ...summary }, rest);

  it('is told to wait under a hold or an order, and to withdraw for a command', () => {
    const wish = (task, state) => pullOrderFor(running([task], state), task).wish;
    assert.equal(wish(delivering()), 'tend');
    assert.equal(wish(delivering(), PAUSED), 'wait');
    assert.equal(wish(delivering({}, { isOrdered: true })), 'wait');
    assert.equal(wish(delivering({ merge: { withdrawn: true } }), PAUSED), 'withdraw');
  });

  it('lets the project settle once it rests on the last order, until it is roused', () => {
    const pull = { asked: 2, told: '{"step":1,"wish":"tend"}' };
    const state = running([open('other', { next: undefined }), delivering({}, { pull })]);
    takeNews(state, { task: 'a', asked: 1, isResting: true });
    takeNews(state, { task: 'gone', asked: 2, isResting: true });
    assert.equal(recordOf(state).settled, false);
    takeNews(state, { task: 'a', asked: 2, isResting: true });
    assert.deepEqual([recordOf(state).settled, recordOf(state).isFollowing], [true, true]);
    assert.equal(recordOf({ ...state, ...FIXABLE }).isFollowing, undefined);
    wakePollers(state);
    assert.equal(recordOf(state).settled, false);
  });
});

describe('the intake', () => {
  const taking = (tasks, state) => running(tasks, { intake: { asked: 1 }, ...state });

  it('takes no ticket while no run could start for it', () => {
    const leave = (state) => {
      const { isOpen, mayTake } = intakeOrderFor(taking([], state));
      return [isOpen, mayTake];
    };
    assert.deepEqual([{}, LOGGED_OUT, FIXABLE, PAUSED].map(leave), [
      [true, true],
      [true, false],
      [true, false],
      [false, false],
    ]);
  });

  it("is told each ticket's stage, and nothing of other tasks", () => {
    const tasks = ['doer', 'review', 'deliver', undefined].map((next, sequence) =>
      open('a', { next, sequence, isForPull: true }, { pull: { isResting: true } }),
    );
    assert.deepEqual(intakeOrderFor(taking([...tasks, open('plain')])).stages, [
      '0 work ',
      '1 review ',
      '2 deliver 1 true',
      '3 blocked ',
    ]);
  });

  it('keeps the project unsettled until it rests, and followed while it polls', () => {
    const state = taking([]);
    state.intake.told = JSON.stringify(intakeOrderFor(state));
    assert.deepEqual([recordOf(state).settled, recordOf(state).isFollowing], [false, undefined]);
    takeNews(state, { asked: 1, isResting: true, isPolling: true });
    assert.deepEqual([recordOf(state).settled, recordOf(state).isFollowing], [true, true]);
    assert.equal(recordOf({ ...state, ...PAUSED }).isFollowing, undefined);
  });
});

describe("a task whose budget a command's run has reserved", () => {
  it('keeps the project unsettled, unless the project is paused', () => {
    const commandSpend = { spending: spent(0), reserved: [{ usd: 50 }] };
    const settles = (mode) =>
      recordOf(running([open('a', { next: 'doer' })], { commandSpend, mode })).settled;
    assert.deepEqual([settles('running'), settles('paused')], [false, true]);
  });
});
