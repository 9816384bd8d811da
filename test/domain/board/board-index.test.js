import assert from 'node:assert/strict';
import { BoardIndex } from '#src/domain/board/board-index.js';
import { findPatterns } from '#src/domain/pipeline/patterns.js';
import { unmetDependencies } from '#src/domain/engine/project/schedule.js';
import { isFinished, isUnclaimed } from '#src/domain/engine/task/task.js';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';
import { newTask } from '#support/tasks.js';

const ids = (tasks) => tasks.map(({ id }) => id);

function readyByWalking(tasks) {
  const open = [...tasks.values()].filter((task) => !isFinished(task));
  const frees = ({ id }) => open.filter(({ dependsOn }) => dependsOn.includes(id)).length;
  return open
    .filter((task) => isUnclaimed(task) && !unmetDependencies(task, (id) => tasks.get(id)).length)
    .sort((a, b) => a.priority - b.priority || frees(b) - frees(a) || a.sequence - b.sequence);
}

describe('the index of the board', () => {
  it('answers as a walk over every task would, after any changes', () => {
    let seed = 11;
    const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
    const anyId = () => `t${below(14)}`;
    const settings = { mode: 'halt', maxAgents: 1, runsWithoutMerge: 3 };
    const seen = new Set();
    for (let round = 0; round < 60; round += 1) {
      const [tasks, index] = [new Map(), new BoardIndex([])];
      for (let step = 1; step < 50; step += 1) {
        const [id, time] = [anyId(), new Date(step * 1000).toISOString()];
        const known = tasks.get(id);
        const change = (event, phase, fields) => ({
          ...{ ...known, phase, ...fields },
          history: [...known.history, { time, event, reason: 'It broke' }],
        });
        const run = { outcome: 'failed', ended: time, usage: NO_USAGE };
        const changes = [
          () => change('run_failed', { name: 'executing' }, { runs: [...known.runs, run] }),
          () => change('run_failed', { name: 'executing' }, { runs: [...known.runs, run] }),
          () => change('merged', { name: 'merged' }),
          () => change('abandoned', { name: 'abandoned' }),
          () => change('superseded', { name: 'superseded', by: [anyId()] }),
          () => change('unblocked', { name: 'initial' }),
        ];
        const fields = { priority: below(2), dependsOn: below(3) ? [anyId()] : [] };
        let task = known ?? newTask(id, fields);
        if (known && !isFinished(known)) task = changes[below(changes.length)]();
        else if (known?.phase.name === 'merged' && !below(3))
          task = change('reverted', { name: 'merged', revertCommit: 'r' });
        tasks.set(id, task);
        index.put([task]);

        assert.deepEqual(ids(index.ready.first(99, () => true)), ids(readyByWalking(tasks)));
        const patternsIn = (some) => findPatterns({ anomalies: [], tasks: some, settings });
        const patterns = patternsIn([...tasks.values()]);
        assert.deepEqual(patternsIn(index.witnesses()), patterns);
        for (const { name } of patterns) seen.add(name);
      }
    }
    assert.deepEqual([...seen].sort(), ['same_failure', 'spend_without_merge']);
  });

  it('shows the rules neither the backlog nor what is long done', () => {
    const merged = (at) => ({
      ...newTask(`done-${at}`, { specRef: 'a.md', specHash: 'a' }),
      phase: { name: 'merged' },
      history: [{ time: new Date(at + 1).toISOString(), event: 'merged' }],
    });
    const index = new BoardIndex(
      Array.from({ length: 100 }, (_, at) => [merged(at), newTask(`new-${at}`)]).flat(),
    );
    assert.deepEqual(ids(index.witnesses()), ['done-99']);
    assert.equal(index.specGroups().length, 1);
    assert.deepEqual(index.idsNear([{ id: 'NEW-1', dependsOn: ['done-2'] }]), ['new-1', 'done-2']);
  });
});
