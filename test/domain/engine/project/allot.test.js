import assert from 'node:assert/strict';
import { allot, recordOf, takeSummary, vacancies } from '#src/domain/engine/project/allot.js';
import { open, running, working, spent } from '#support/projects.js';

const project = (limits, tasks, rest) => running(tasks, rest, limits);
const granted = (state) => allot(state).map(({ task, slot }) => `${task.summary.id}@${slot}`);

describe('slots', () => {
  it('go to rework before new work, up to max_agents', () => {
    const tasks = [
      open('new'),
      open('rework', { unclaimed: false }),
      open('busy', { next: 'doer' }, { slot: 1, granted: 1 }),
    ];
    assert.deepEqual(granted(project({ maxAgents: 2 }, tasks)), ['rework@2']);
  });

  it('start no paid run past the budget, and let the checks finish', () => {
    const tasks = [
      open('review', { next: 'review', spending: spent(1) }, { slot: 1 }),
      open('check', { next: 'check' }, { slot: 2 }),
      open('new'),
    ];
    const state = project({ budget: { projectUsd: 3 } }, tasks, { finished: spent(2) });
    assert.deepEqual(granted(state), ['check@2']);
    assert.equal(recordOf(state).holds[0].kind, 'budget');
  });

  it('go to nobody after damage, and the hold tells of all that was found', () => {
    const tasks = [open('a'), open('b')];
    const state = project({}, tasks);
    for (const { summary } of tasks)
      takeSummary(state, { ...summary, damage: { step: 1, reason: `by ${summary.id}` } });
    assert.deepEqual([granted(state), state.damageHold.reason], [[], 'by a\nby b']);
  });

  it('go only to the fix while the base is red, and to all once it has merged', () => {
    const fix = open('fix', { fixesBase: true });
    const tasks = [open('held', { next: 'doer' }, { slot: 1 }), fix];
    const state = project({ maxAgents: 1 }, tasks, { baseHold: { kind: 'base', isFixable: true } });
    assert.deepEqual(granted(state), ['fix@2']);
    takeSummary(state, { ...fix.summary, step: 9, next: 'retire', merged: true });
    assert.deepEqual(granted(state), ['held@1']);
  });

  it('go to no new task whose dependencies are unmet, and to none that has an order coming', () => {
    const tasks = [
      open('unmet', {}, { ready: false }),
      open('ordered', {}, { isOrdered: true }),
      open('begun', { next: 'claim' }, { ready: false }),
    ];
    assert.deepEqual(granted(running(tasks)), ['begun@1']);
  });

  it("start no more runs of a role than its max-instances, and hold no other role's or any check", () => {
    const role = { name: 'coder', most: 2 };
    const as = (id, next, rest) => open(id, { next, role }, rest);
    const tasks = [
      as('running', 'doer', { slot: 1, granted: 1 }),
      as('checking', 'check', { slot: 2, granted: 1 }),
      open('other', { next: 'doer', role: { name: 'planner' } }, { slot: 3, granted: 1 }),
      ...[as('check', 'check'), as('second', 'doer'), as('third', 'doer'), as('claim', 'claim')],
    ];
    assert.deepEqual(granted(project({ maxAgents: 9 }, tasks)), ['check@4', 'second@5', 'claim@6']);
  });

  it('leave room in the budget for a review that is due, but not twice for one under way', () => {
    const limits = { budget: { projectUsd: 2, runUsd: 1 } };
    const beside = (...tasks) => granted(project(limits, [...tasks, open('a', { next: 'doer' })]));
    const funds = { allowance: { usd: 1 } };
    assert.deepEqual(beside(working('reviewed', 'review', { funds })), ['a@2']);
    assert.deepEqual(beside(working('b', 'check'), working('c', 'check', { slot: 2 })), []);
  });

  it('are lent by an extra slot to one task of its role', () => {
    const extraSlots = [
      { id: 'taken', role: 'coder' },
      { id: 'planning', role: 'planner' },
      { id: 'idle', role: 'coder' },
    ];
    const tasks = [
      working('home', 'doer'),
      working('lodged', 'doer', { slot: 2, extraSlot: 'taken' }),
      ...['a', 'b'].map((id) => open(id)),
    ];
    const given = allot(project({ maxAgents: 1 }, tasks, { pipeline: { extraSlots } }));
    assert.deepEqual(
      given.map(({ task, extraSlot }) => [task.summary.id, extraSlot]),
      [['a', 'idle']],
    );
  });
});

describe('vacancies', () => {
  const merging = open('merging', { next: 'merge' });

  it('are the slots that no task has, wants or is about to want', () => {
    const idle = [
      merging,
      open('blocked', { next: undefined }),
      open('unmet', { step: 0 }, { ready: false }),
    ];
    const busy = [working('a', 'doer'), open('b'), open('starting', { next: undefined, step: 0 })];
    assert.equal(vacancies(project({ maxAgents: 5 }, [...idle, ...busy])), 2);
    assert.equal(vacancies(project({ maxAgents: 2 }, busy)), 0);
    assert.equal(vacancies(project({ maxAgents: 3 }, busy, { pipeline: { extraSlots: [{}] } })), 1);
  });

  it('wait for the last merge where there is one agent, unless the queue is held', () => {
    assert.equal(vacancies(project({ maxAgents: 1 }, [merging])), 0);
    assert.equal(vacancies(project({ maxAgents: 1 }, [merging], { queueHold: {} })), 1);
    assert.equal(vacancies(project({ maxAgents: 1 }, [open('blocked', { next: undefined })])), 1);
  });
});
