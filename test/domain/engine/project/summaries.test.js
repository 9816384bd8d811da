import assert from 'node:assert/strict';
import { accountOf } from '#src/domain/engine/project/account.js';
import { takeSummary } from '#src/domain/engine/project/allot.js';
import { summarizeTask } from '#src/domain/engine/project/project.js';
import { open, running, working, spent } from '#support/projects.js';
import { answer, CLAIM, doer, newTask, PAIR, reviewer } from '#support/tasks.js';
import { through, toApproved, toReview } from '#support/tasks.js';

describe("a task's summary", () => {
  const summaryAfter = (steps, fields) => summarizeTask(through(newTask('t', fields), steps));

  it('asks for the merge of the approved commit, and of no other', () => {
    assert.equal(summaryAfter(toReview('c')).merge, undefined);
    const { merge, merged } = summaryAfter(toApproved('c'));
    assert.deepEqual([merge, merged], [{ commit: 'c', withdrawn: false }, false]);
    assert.equal(summaryAfter([...toApproved('c'), answer('merged')]).merged, true);
  });

  it('names the role whose turn it is', () => {
    const pair = { ...PAIR, policy: { standard: { quorum: 2 } } };
    const roles = [[CLAIM], toReview('c'), toApproved('c')].map(
      (steps) => summaryAfter(steps, { pair }).role.name,
    );
    assert.deepEqual(roles, ['coder', 'code-reviewer', 'code-reviewer']);
  });

  it('counts as news what the pipeline may act on, such as an approval under a spec', () => {
    const news = (...task) => summaryAfter(...task).news;
    assert.equal(news(toApproved('c')), 0);
    assert.equal(news(toApproved('c'), { specHash: 'h' }), 1);
    assert.equal(news([...toReview('c'), reviewer('rejected'), CLAIM, doer('failed')]), 2);
    assert.equal(news([CLAIM, doer('stopped', {}, { reported: '[]' })], { obeyed: ['a', 'b'] }), 3);
  });
});

describe("a project that gets a task's summary", () => {
  /** Tells it of each change in turn, at the task's next step unless one is named. */
  function told(task, changes, rest) {
    const state = running([open('other'), task], { pipeline: { isDue: false }, ...rest });
    for (const change of changes)
      takeSummary(state, { ...task.summary, step: task.summary.step + 1, ...change });
    return state;
  }
  const coding = (rest) => working('a', 'doer', rest);

  it('ignores an old one', () => {
    assert.equal(told(coding(), [{ step: 0, next: 'claim' }]).tasks[1].summary.next, 'doer');
  });

  it("keeps a finished task's cost, once, and has its pull request and the pipeline told", () => {
    const last = { finished: true, spending: spent(2) };
    const state = told(coding({ pull: {} }), [last, last], { finished: spent(1) });
    assert.deepEqual(
      state.tasks.map(({ summary }) => summary.id),
      ['other'],
    );
    assert.equal(accountOf(state).spending.total.usd, 3);
    assert.deepEqual(
      [state.endedPulls, state.pipeline.isDue, state.mayHaveReady],
      [['a'], true, true],
    );
    assert.equal(told(coding(), [last]).endedPulls, undefined);
  });

  it('leaves a task its slot until it is approved or blocked', () => {
    const slotAt = (next) => told(coding(), [{ next }]).tasks[1].slot;
    assert.deepEqual(
      ['claim', 'commit', 'check', 'review', 'back-off'].map(slotAt),
      [1, 1, 1, 1, 1],
    );
    assert.deepEqual(['merge', 'retire', undefined].map(slotAt), [undefined, undefined, undefined]);
  });

  it("frees an extra slot when another role's turn comes", () => {
    const extraSlotAfter = (change) =>
      told(coding({ extraSlot: 'g' }), [change]).tasks[1].extraSlot;
    assert.deepEqual([{}, { role: { name: 'code-reviewer' } }].map(extraSlotAfter), [
      'g',
      undefined,
    ]);
  });

  it("frees a host's slot with the task's, or when the task has left the host", () => {
    const hostAfter = (change) => told(coding({ host: 'far' }), [change]).tasks[1].host;
    assert.deepEqual([{}, { isAdrift: true, step: 1 }].map(hostAfter), ['far', 'far']);
    assert.deepEqual([{ next: 'merge' }, { isAdrift: true }].map(hostAfter), [
      undefined,
      undefined,
    ]);
  });

  it('tells the queue, the pull request and an evicted task again', () => {
    const task = coding({ queued: true, pull: { told: 'old' }, knowsEviction: true });
    told(task, [{}]);
    assert.deepEqual(
      [task.queued, task.pull.told, task.knowsEviction],
      [false, undefined, undefined],
    );
  });

  it('surveys the pipeline only for news, and the board only when a task may have become ready', () => {
    const looks = (change) => {
      const { pipeline, mayHaveReady } = told(coding(), [change]);
      return [pipeline.isDue, mayHaveReady];
    };
    assert.deepEqual([{}, { news: 1 }, { next: 'retire' }, { unclaimed: true }].map(looks), [
      [false, false],
      [true, false],
      [false, true],
      [false, true],
    ]);
  });

  it('is held by damage or a lost login, but not again by one that a person has dealt with', () => {
    for (const [field, hold, kind] of [
      ['damage', 'damageHold', 'damage'],
      ['loggedOut', 'loginHold', 'login'],
    ]) {
      const known = () => open('a', { next: 'doer', [field]: { step: 1, reason: 'Old' } });
      assert.equal(told(known(), [{}])[hold], undefined);
      for (const task of [coding(), known()]) {
        const held = told(task, [{ [field]: { step: 2, reason: 'New' } }])[hold];
        assert.deepEqual([held.kind, held.reason], [kind, 'New']);
      }
    }
  });

  it('lifts the hold of a failing base only as its fix merges', () => {
    const isHeld = (before, change, baseHold = { isFixable: true }) =>
      Boolean(told(open('a', before), [change], { baseHold }).baseHold);
    assert.equal(isHeld({ fixesBase: true }, { merged: true }), false);
    assert.equal(isHeld({ fixesBase: true }, {}), true);
    assert.equal(isHeld({}, { merged: true }), true);
    assert.equal(isHeld({ fixesBase: true, merged: true }, {}), true);
    assert.equal(isHeld({ fixesBase: true }, { merged: true }, { kind: 'sync' }), true);
  });
});

describe('a task that is edited before its claim', () => {
  it('gives up its slot and is no longer ready, since it may now wait for another', () => {
    const task = open('a', {}, { slot: 1 });
    const state = running([task]);
    takeSummary(state, { ...task.summary });
    assert.deepEqual([task.ready, task.slot], [true, 1]);
    takeSummary(state, { ...task.summary, edits: 1 });
    assert.deepEqual([task.ready, task.slot], [false, undefined]);
  });
});
