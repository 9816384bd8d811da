import assert from 'node:assert/strict';
import { taskWorkflowId } from '#src/domain/engine/names.js';
import { eventually } from '#support/eventually.js';
import { newTask, NOW, ran } from '#support/tasks.js';
import { latch, useWorkflows } from './harness.js';

const tasksOf = (ids) => [...ids].map((id) => newTask(id));

describe("a project's workflow", () => {
  const withWorkflows = useWorkflows();

  it('never has more runs than max_agents, nor two in one slot, through a continue-as-new', () => {
    const [slots, overlaps] = [new Set(), []];
    const standIns = (world) => ({
      async runAgent({ task, slot }) {
        if (slots.has(slot) || slot > 3) overlaps.push(slot);
        slots.add(slot);
        await world.handle(world.projectId).query('project');
        slots.delete(slot);
        return world.finishRun(task);
      },
    });
    return withWorkflows(standIns, async (world) => {
      const tasks = Array.from({ length: 36 }, (_, at) => newTask(`t${at}`));
      await world.run(tasks, { maxAgents: 3 });
      for (const { id } of tasks) await world.reaches(id, 'merged');
      assert.deepEqual([overlaps, world.inputsOf('runAgent').length], [[], 72]);
      assert.equal((await world.settled()).finished.total.runs, 72);
      const [start] = (await world.handle(world.projectId).fetchHistory()).events;
      assert.ok(start.workflowExecutionStartedEventAttributes.continuedExecutionRunId);
    });
  });

  it('comes to rest with no timer, once its work is done', () =>
    withWorkflows(
      () => ({}),
      async (world) => {
        await world.run(tasksOf('a'));
        await world.reaches('a', 'merged');
        await world.called('findEndedWorkflows');
        await eventually('the last timer to end', async () => {
          const { events } = await world.handle(world.projectId).fetchHistory();
          const count = (kind) => events.filter((it) => it[`timer${kind}EventAttributes`]).length;
          const isQuiet = events.at(-1).workflowTaskCompletedEventAttributes;
          return isQuiet && count('Started') === count('Fired') + count('Canceled');
        });
      },
    ));

  it('lets a run end under a pause, and starts nothing more until it is resumed', () => {
    const paused = latch();
    const standIns = (world) => ({
      runAgent: ({ task }) => paused.then(() => world.finishRun(task)),
    });
    return withWorkflows(standIns, async (world) => {
      await world.run(tasksOf('ab'), { maxAgents: 1 });
      await world.called('runAgent');
      await world.signal(world.projectId, 'holdBack', { mode: 'paused' });
      paused.open();
      await world.settled();
      assert.deepEqual(
        [world.inputsOf('runAgent').length, world.inputsOf('checkSubmission')],
        [1, []],
      );
      await world.resume();
      await world.reaches('b', 'merged');
    });
  });

  it('ends each running step once on a stop', () => {
    const stops = { a: latch(), b: latch() };
    const standIns = () => ({
      stopStep: ({ id }) => stops[id].open(),
      runAgent: ({ task }) => stops[task.id].then(() => ran(task, 'doer', { type: 'stopped' })),
    });
    return withWorkflows(standIns, async (world) => {
      await world.run(tasksOf('ab'));
      await world.called('runAgent', 2);
      await world.signal(world.projectId, 'holdBack', { mode: 'stopped' });
      assert.equal((await world.settled()).mode, 'stopped');
      assert.deepEqual(
        [world.inputsOf('stopStep').length, world.inputsOf('runAgent').length],
        [2, 2],
      );
    });
  });

  it('starts no run past the budget, however many are ready together', () =>
    withWorkflows(
      () => ({}),
      async (world) => {
        await world.run(tasksOf('abcd'), { maxAgents: 4, budget: { projectRuns: 3 } });
        await world.called('runAgent', 3);
        const { holds } = await world.settled();
        assert.deepEqual(
          [holds.map(({ kind }) => kind), world.inputsOf('runAgent').length],
          [['budget'], 3],
        );
      },
    ));

  it('grants nothing more once the pipeline answers the news with a hold', () => {
    const patterns = [{ name: 'loop', summary: 'It goes round.', response: 'HALT' }];
    const shut = { outcome: 'shut', gates: ['checks'], receipts: [], report: 'Red' };
    const standIns = (world, { surveyBoard }) => ({
      checkSubmission: ({ task }) => ({ type: 'checked', commit: task.reviewCommit, result: shut }),
      surveyBoard(input) {
        const found = surveyBoard(input);
        if (world.inputsOf('checkSubmission').length) found.facts.patterns = patterns;
        return found;
      },
    });
    return withWorkflows(standIns, async (world) => {
      await world.run(tasksOf('a'));
      await world.reaches('a', 'rejected');
      await eventually('the hold', async () => (await world.settled()).holds.length);
      assert.equal(world.inputsOf('claimTask').length, 1);
    });
  });

  it('collects the run of a task whose workflow was terminated, and blocks the task', () => {
    const stopped = latch();
    const standIns = () => ({
      stopStep: stopped.open,
      runAgent: ({ task }) => stopped.then(() => ran(task, 'doer', { type: 'stopped' })),
    });
    return withWorkflows(standIns, async (world) => {
      await world.run(tasksOf('a'));
      await world.called('runAgent');
      await world.handle(taskWorkflowId(world.project, 'a')).terminate();
      await world.update(world.projectId, 'openTask', { id: 'a' });
      assert.equal((await world.reaches('a', 'blocked')).runs.length, 1);
    });
  });

  it('does every branch operation of several that wait together', () => {
    const released = latch();
    const standIns = () => ({
      prepareOperation: ({ request }) =>
        released.then(() => ({ outcome: 'synced', commit: 'c', summary: request.operation.task })),
    });
    return withWorkflows(standIns, async (world) => {
      await world.start('projectWorkflow', world.projectId);
      const results = [];
      for (const task of 'abcd') {
        const request = { limits: NOW.limits, operation: { type: 'revert', task } };
        results.push((await world.beginUpdate(world.projectId, 'sync', request)).result);
      }
      released.open();
      assert.equal((await Promise.all(results)).map(({ summary }) => summary).join(''), 'abcd');
    });
  });
});
