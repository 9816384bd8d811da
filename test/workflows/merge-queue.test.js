import assert from 'node:assert/strict';
import { queueWorkflowId } from '#src/domain/engine/names.js';
import { eventually } from '#support/eventually.js';
import { latch, useWorkflows } from './harness.js';

const GREEN = { outcome: 'green', receipts: [], flaky: [] };
const RED = { outcome: 'red', receipts: [], report: 'Red', check: 'test', again: false };
const requestsOf = (ids, withdrawn = false) =>
  [...ids].map((task) => ({ kind: 'merge', task, step: 1, commit: task, withdrawn }));

describe('the merge queue', () => {
  const withWorkflows = useWorkflows();
  const startQueue = (world, requests, { branch = 'integration', ...state } = {}) =>
    world.start('mergeQueueWorkflow', queueWorkflowId(world.project, branch), {
      branch,
      state: { gate: 'open', requests, ...state },
    });
  const landed = (world) => world.inputsOf('landLinks').map(({ links }) => links.at(-1).commit);

  it('lands only trees that it has seen green, and leaves out the task that breaks a batch', () => {
    const standIns = () => ({
      checkCandidate: ({ commit }) => (commit.includes('c') ? RED : GREEN),
    });
    return withWorkflows(standIns, async (world) => {
      await startQueue(world, requestsOf('abcde'));
      await world.called('landLinks', 2);
      assert.deepEqual(landed(world), ['a+b', 'd+e']);
      const checked = world.inputsOf('checkCandidate').map(({ commit }) => commit);
      assert.ok(landed(world).every((commit) => checked.includes(commit)));
    });
  });

  it('blames no task, and lands none, when the base has turned red by itself', () =>
    withWorkflows(
      () => ({ checkCandidate: () => RED }),
      async (world) => {
        const queue = await startQueue(world, requestsOf('ab'));
        const signals = await eventually('a signal', async () => {
          const names = (await queue.fetchHistory()).events.flatMap(
            (it) => it.signalExternalWorkflowExecutionInitiatedEventAttributes?.signalName ?? [],
          );
          return names.length && names;
        });
        assert.deepEqual([signals, landed(world)], [['redBase'], []]);
      },
    ));

  it('does not land a task that is withdrawn while its check turns green', () => {
    const stopped = latch();
    const standIns = () => ({
      stopCandidate: stopped.open,
      checkCandidate: () => stopped.then(() => GREEN),
    });
    return withWorkflows(standIns, async (world) => {
      const { workflowId } = await startQueue(world, requestsOf('ab'));
      await world.called('checkCandidate');
      await world.signal(workflowId, 'enqueue', { gate: 'open', requests: requestsOf('a', true) });
      await world.called('landLinks');
      assert.deepEqual(landed(world), ['b']);
    });
  });

  it('waits a tenth of a slow round for others to join a batch, before it checks one', () =>
    withWorkflows(
      () => ({ checkCandidate: () => GREEN }),
      async (world) => {
        const queue = await startQueue(world, requestsOf('a'), { slowMs: 10_000 });
        await world.called('landLinks');
        const first = (await queue.fetchHistory()).events.find(
          (it) => it.timerStartedEventAttributes ?? it.activityTaskScheduledEventAttributes,
        );
        assert.equal(Number(first.timerStartedEventAttributes.startToFireTimeout.seconds), 1);
      },
    ));

  it('waits ever longer under a hold, up to five minutes, and looks at once on news', () => {
    const hold = { kind: 'checked-out', reason: 'Checked out', next: 'switch' };
    return withWorkflows(
      () => ({ prepareBatch: () => ({ answers: [], chain: [], hold }) }),
      async (world) => {
        const waitsOf = (handle, length) =>
          eventually(`${length} waits`, async () => {
            const waits = (await handle.fetchHistory()).events
              .flatMap((event) => event.timerStartedEventAttributes ?? [])
              .map(({ startToFireTimeout }) => Number(startToFireTimeout.seconds));
            return waits.length >= length && waits.slice(0, length);
          });
        const fresh = await startQueue(world, requestsOf('a'), { branch: 'fresh' });
        const old = await startQueue(world, requestsOf('a'), { branch: 'old', heldRounds: 2000 });
        assert.deepEqual(await waitsOf(old, 1), [300]);
        for (const gate of ['closed', 'open'])
          await world.signal(old.workflowId, 'enqueue', { gate, requests: [] });
        assert.deepEqual(await waitsOf(old, 2), [300, 3]);
        assert.deepEqual(await waitsOf(fresh, 2), [3, 6]);
      },
    );
  });
});
