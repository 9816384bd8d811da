import assert from 'node:assert/strict';
import { NO_SPEND } from '#src/domain/engine/budget/spend.js';
import { operationsOn } from '#src/domain/requests/operations.js';
import { Board } from '#support/pipeline-board.js';

function forked(board, id, count, usd = 0) {
  const subtasks = JSON.stringify(Array(count).fill({ desc: 'Part', done: 'Done' }));
  board.run(
    id,
    { type: 'forked', subtasks, count, sharesContext: true },
    { charged: { ...NO_SPEND, usd } },
  );
  return board.settle();
}
const parent = () => new Board({ config: { budget: { task_usd: 8 } } }).add('p', 'coding-pair');

describe('a fork', () => {
  it("splits what is left of the task's budget, and gets back what its subtasks leave", () => {
    const board = forked(parent(), 'p', 2, 2);
    const shares = () => board.open.map((id) => board.tasks.get(id).share);
    assert.deepEqual(
      [board.open, shares()],
      [
        ['p', 'p-sub-0', 'p-sub-1'],
        [0.5, 0.25, 0.25],
      ],
    );
    board.run('p-sub-0', { type: 'silent' }, { charged: { ...NO_SPEND, usd: 1 } });
    assert.ok(board.cancel('p-sub-0').tasks.get('p').fork);
    board.deliver('p-sub-1');
    assert.deepEqual(shares(), [0.875]);
    assert.match(
      board.tasks.get('p').notes.at(-1).text,
      /p-sub-0 \(ABANDONED, so not done\)[^]*p-sub-1 \(merged\)/,
    );
    assert.deepEqual(forked(board, 'p', 1).open, ['p', 'p-sub-2']);
  });

  it('goes only so deep, and is cancelled from the top', () => {
    const board = forked(forked(parent(), 'p', 1), 'p-sub-0', 1);
    const mayFork = (id) => operationsOn(board.tasks.get(id), 'doer', 2).includes('fork');
    assert.deepEqual(board.open.map(mayFork), [true, true, false]);
    assert.deepEqual(board.cancel('p').open, []);
  });

  it("gives its subtasks the task's priority and spec, and makes them once", () => {
    const board = new Board().add('p', 'coding-pair', { priority: 3, specRef: 's.md' });
    const { priority, specRef } = forked(board, 'p', 1).tasks.get('p-sub-0');
    assert.deepEqual([priority, specRef], [3, 's.md']);
    board.tasks.delete('p-sub-0');
    assert.deepEqual([board.settle().open, board.tasks.get('p').fork], [['p'], undefined]);
  });
});
