import assert from 'node:assert/strict';
import { allot, recordOf, takeBrief } from '#dist/domain/project/allot.js';
import { briefOf, newProject } from '#dist/domain/project/project.js';
import { newTask, NOW } from '#support/tasks.js';

const open = (id, brief, rest) => ({
  brief: { ...briefOf(newTask(id)), ...brief },
  ready: true,
  ...rest,
});
const project = (limits, tasks, rest) => ({
  ...newProject({ ...NOW.limits, ...limits }),
  mode: 'running',
  mayHaveReady: false,
  tasks,
  ...rest,
});
const granted = (state) => allot(state).map(({ task, slot }) => `${task.brief.id}@${slot}`);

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
      open('review', { next: 'review', costUsd: 1, spending: undefined }, { slot: 1 }),
      open('check', { next: 'check' }, { slot: 2 }),
      open('new'),
    ];
    const state = project({ budget: { projectUsd: 3 } }, tasks, { finishedCostUsd: 2 });
    assert.deepEqual(granted(state), ['check@2']);
    assert.equal(recordOf(state).holds[0].kind, 'budget');
  });

  it('go to nobody after damage, and the hold tells of all that was found', () => {
    const tasks = [open('a'), open('b')];
    const state = project({}, tasks);
    for (const { brief } of tasks)
      takeBrief(state, { ...brief, damage: { step: 1, reason: `by ${brief.id}` } });
    assert.deepEqual([granted(state), state.damageHold.reason], [[], 'by a\nby b']);
  });

  it('go only to the fix while the base is red, and to all once it has merged', () => {
    const fix = open('fix', { fixesBase: true });
    const tasks = [open('held', { next: 'doer' }, { slot: 1 }), fix];
    const state = project({ maxAgents: 1 }, tasks, { baseHold: { kind: 'base', isFixable: true } });
    assert.deepEqual(granted(state), ['fix@2']);
    takeBrief(state, { ...fix.brief, step: 9, next: 'retire', merged: true });
    assert.deepEqual(granted(state), ['held@1']);
  });
});
