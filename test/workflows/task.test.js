import assert from 'node:assert/strict';
import { Context } from '@temporalio/activity';
import { taskWorkflowId } from '#src/domain/engine/names.js';
import { eventually } from '#support/eventually.js';
import { newTask, NOW, ran, through, toApproved } from '#support/tasks.js';
import { fault, latch, useWorkflows } from './harness.js';

const CANCEL = { type: 'cancel', reason: 'Not wanted' };
const idOf = ({ project }, id = 'a') => taskWorkflowId(project, id);

describe("a task's workflow", () => {
  const withWorkflows = useWorkflows();
  const usual = () => ({});

  /** With no project, so that the test gives the grants and the queue's answers. */
  function startAlone(world, task) {
    world.tasks.set(task.id, task);
    return world.start('taskWorkflow', idOf(world, task.id), { id: task.id });
  }
  const grant = (world, step) =>
    world.signal(idOf(world), 'grant', { step, slot: 1, limits: NOW.limits });

  it('tells a clean task as its six steps, in at most 90 events', () =>
    withWorkflows(usual, async (world) => {
      await world.run([newTask('a')]);
      await world.reaches('a', 'merged');
      const handle = world.handle(idOf(world));
      assert.deepEqual(await handle.result(), { status: 'MERGED' });
      const { events } = await handle.fetchHistory();
      assert.deepEqual(
        events.flatMap((it) => it.activityTaskScheduledEventAttributes?.activityType.name ?? []),
        ['claimTask', 'runAgent', 'commitSubmission', 'checkSubmission', 'runAgent', 'retireTask'],
      );
      // On a server that knows Liza's search attributes, each of its statuses adds one.
      assert.ok(events.length + 7 <= 90, `${events.length} events`);
    }));

  it('says in the Web UI what it waits for', () => {
    const working = latch();
    const standIns = () => ({
      claimTask: async () => {
        await working;
        throw fault('No room');
      },
    });
    return withWorkflows(standIns, async (world) => {
      const handle = await startAlone(world, newTask('a'));
      const shows = (pattern) =>
        eventually(String(pattern), async () =>
          pattern.test((await handle.query('__temporal_workflow_metadata')).currentDetails),
        );
      await shows(/waits for the project to give it a slot/);
      await grant(world, 1);
      await shows(/Now: its worktree is being set up/);
      working.open();
      await shows(/waits for you: No room/);
    });
  });

  it('does nothing on a grant for another step, or on one that comes again', () =>
    withWorkflows(usual, async (world) => {
      const handle = await startAlone(world, newTask('a'));
      await grant(world, 2);
      await grant(world, 1);
      await world.reaches('a', 'executing');
      await grant(world, 1);
      await world.update(handle.workflowId, 'command', CANCEL);
      assert.deepEqual([world.inputsOf('claimTask').length, world.inputsOf('runAgent')], [1, []]);
    }));

  it('stops a run for a command, and records its cost before the command applies', () => {
    const stopped = latch();
    const usage = { costUsd: 3, inputTokens: 1, cachedTokens: 0, outputTokens: 1, unpricedRuns: 0 };
    const standIns = () => ({
      stopStep: stopped.open,
      runAgent: ({ task }) => stopped.then(() => ran(task, 'doer', { type: 'stopped' }, { usage })),
    });
    return withWorkflows(standIns, async (world) => {
      await world.run([newTask('a')]);
      await world.called('runAgent');
      const { phase, runs, worktree } = await world.update(idOf(world), 'command', CANCEL);
      assert.deepEqual([phase.name, runs[0].usage.costUsd, worktree], ['abandoned', 3, 'none']);
      assert.equal((await world.settled()).finished.total.usd, 3);
    });
  });

  for (const [answer, phase] of [
    [{ outcome: 'merged', mergeCommit: 'm', onto: 'base' }, 'merged'],
    [{ outcome: 'withdrawn' }, 'abandoned'],
  ]) {
    it(`lets the queue decide a cancel that races the merge: ${answer.outcome}`, () =>
      withWorkflows(usual, async (world) => {
        const task = through(newTask('a'), toApproved('c'));
        await startAlone(world, task);
        const { result } = await world.beginUpdate(idOf(world), 'command', CANCEL);
        const outcome = result.then(
          () => 'applied',
          () => 'refused',
        );
        await world.signal(idOf(world), 'mergeResult', {
          step: task.step - 1,
          result: { outcome: 'red', report: 'Stale' },
        });
        await world.signal(idOf(world), 'mergeResult', { step: task.step, result: answer });
        assert.equal(await outcome, phase === 'merged' ? 'refused' : 'applied');
        assert.equal(world.tasks.get('a').phase.name, phase);
      }));
  }

  it('records a command only once the server has it, since a lost update is not replayed', () => {
    const kinds = [];
    const standIns = (_, { recordTask }) => ({
      recordTask(input) {
        kinds.push([input.task.phase.name, Context.current().info.isLocal, input.isAwaited]);
        return recordTask(input);
      },
    });
    return withWorkflows(standIns, async (world) => {
      await startAlone(world, newTask('a'));
      await world.called('recordTask');
      await world.update(idOf(world), 'command', CANCEL);
      assert.deepEqual(kinds, [
        ['initial', true, false],
        ['abandoned', false, false],
        ['abandoned', false, true],
      ]);
    });
  });

  it('goes on when a local record fails, by way of the task queue', () => {
    const standIns = (_, { recordTask }) => ({
      recordTask(input) {
        if (Context.current().info.isLocal) throw new Error('The disk is full');
        return recordTask(input);
      },
    });
    return withWorkflows(standIns, async (world) => {
      await world.run([newTask('a')]);
      assert.equal((await world.reaches('a', 'merged')).runs.length, 2);
    });
  });

  it('is blocked by a fault in a run, which is charged all the same', () => {
    const standIns = (world) => ({
      runAgent: () => Promise.reject(fault('No room')),
      settleRun: () => world.finishRun(world.tasks.get('a')).report,
    });
    return withWorkflows(standIns, async (world) => {
      await world.run([newTask('a')]);
      const { phase, runs } = await world.reaches('a', 'blocked');
      assert.deepEqual([phase.reason, runs.length], ['No room', 1]);
    });
  });
});
