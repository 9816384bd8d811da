import assert from 'node:assert/strict';
import { NO_SPEND } from '#src/domain/engine/budget/spend.js';
import { nextStep } from '#src/domain/engine/task/step.js';
import { CLAIM, doer, newTask, through, within } from '#support/tasks.js';

const NOW = within({ budget: { taskUsd: 8 } });
const FORK = doer('forked', { subtasks: '[]', count: 2 }, { charged: { ...NO_SPEND, usd: 2 } });
const rejoin = (refund) => ({ type: 'rejoin', report: 'Both merged', refund });
const after = (...steps) => through(newTask('t'), [CLAIM, ...steps], NOW);

describe('a fork', () => {
  it('splits what is left of the budget evenly with the parent, which then waits', () => {
    const task = after(FORK);
    assert.deepEqual([task.fork.shareEach, task.share, nextStep(task)], [0.25, 0.5, undefined]);
  });

  it('ends with what the subtasks left given back, at no iteration', () => {
    const task = after(FORK, rejoin(0.25));
    assert.deepEqual(
      [nextStep(task), task.share, task.forgivenIterations, task.hasForked],
      ['claim', 0.75, 1, true],
    );
    assert.deepEqual(task.notes, [{ kind: 'subtasks-ended', text: 'Both merged' }]);
    assert.equal(after(FORK, rejoin(0.75)).share, 1);
    assert.deepEqual(
      task.history.slice(-2).map(({ event }) => event),
      ['forked', 'rejoined'],
    );
  });

  it('ends once, and lifts no block and no cancellation', () => {
    for (const step of [rejoin(0), { type: 'set-aside' }, { type: 'cancel' }])
      assert.throws(() => after(FORK, step, rejoin(0)), { name: 'IllegalTransition' });
  });
});
