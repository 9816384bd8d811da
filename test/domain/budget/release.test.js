import assert from 'node:assert/strict';
import { NO_SPEND } from '#src/domain/engine/budget/spend.js';
import { hasRoomAgain } from '#src/domain/engine/budget/task-budget.js';
import { statusOf } from '#src/domain/engine/task/task.js';
import { CLAIM, doer, newTask, ran, reviewer, through, toReview, within } from '#support/tasks.js';

const RAISED = { type: 'budget-raised' };
const spent = (limit, used) => (task) =>
  ran(task, 'doer', { type: 'spent', limit, reason: '' }, { charged: { ...NO_SPEND, ...used } });

describe('a task that a budget has blocked', () => {
  const budget = { runUsd: 1, runTimeMs: 60_000 };
  const cutOff = (usd) =>
    through(newTask('t'), [CLAIM, spent('run_usd', { usd, timeMs: 10 })], within({ budget }));

  it('has room only once that very limit is higher, or gone', () => {
    // A CLI's own figure can come out below the estimate that ended its run.
    for (const task of [cutOff(1.2), cutOff(0.4)]) {
      const changes = [{}, { runUsd: 0.5 }, { runTimeMs: 9e9 }, { projectUsd: 900 }];
      for (const change of changes) assert.ok(!hasRoomAgain(task, { ...budget, ...change }));
      assert.ok(hasRoomAgain(task, { ...budget, runUsd: 1.1 }));
      assert.ok(hasRoomAgain(task, { runTimeMs: 5 }));
    }
  });

  it("has none while the task's own budget is spent, takeovers included", () => {
    const task = cutOff(1.2);
    assert.ok(!hasRoomAgain(task, { runUsd: 2, taskUsd: 1.2 }));
    assert.ok(hasRoomAgain(task, { runUsd: 2, taskUsd: 3 }));
    const visited = { ...task, takeoverSpend: { ...NO_SPEND, usd: 2 } };
    assert.ok(!hasRoomAgain(visited, { runUsd: 2, taskUsd: 3 }));
  });

  it('goes by what its run used, if it was stored without the limit', () => {
    const { phase, ...rest } = cutOff(1.2);
    const stored = { ...rest, phase: { ...phase, runLimit: undefined } };
    assert.ok(!hasRoomAgain(stored, budget));
    assert.ok(hasRoomAgain(stored, { ...budget, runUsd: 2 }));
  });

  it('keeps its counts of iterations, review cycles and failures when it goes on', () => {
    const steps = [...toReview('c'), reviewer('rejected'), CLAIM, doer('failed'), CLAIM];
    const held = through(newTask('t'), [...steps, spent('run_usd', {})], within({ budget }));
    const { forgivenIterations, reviewCycles, streaks, phase } = through(held, [RAISED]);
    assert.deepEqual(
      [statusOf(held), phase.name, forgivenIterations, reviewCycles, streaks.failed],
      ['BLOCKED', 'executing', 0, 1, 1],
    );
  });
});

describe('a task that is blocked for another cause', () => {
  it('is released by no budget', () => {
    const task = through(newTask('t'), [CLAIM, doer('unusable')]);
    assert.ok(!hasRoomAgain(task, {}));
    assert.equal(statusOf(through(task, [RAISED])), 'BLOCKED');
  });
});
