import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Worker } from '@temporalio/worker';
import { parseConfig } from '#dist/domain/input/config/config.js';
import { limitsOf } from '#dist/domain/engine/budget/limits.js';
import { hostQueue, projectWorkflowId, queueWorkflowId } from '#dist/domain/engine/names.js';
import { connectClient } from '#dist/worker/server/connection.js';
import { ensureServer } from '#dist/worker/server/embedded.js';
import { envelope } from '#dist/worker/signing/signed-client.js';
import { eventually, scenario } from '#support/scenario.js';

const project = { id: 'one', host: 'here' };
const limits = limitsOf(parseConfig('', 'config'));

/** The real workflows on a real server, with these stand-ins for their activities. */
const withWorkflows = (standIns, story) =>
  scenario({}, async (world) => {
    const original = process.env;
    process.env = { ...world.env, LIZA_HOME: world.lizaHome };
    const endpoint = await ensureServer(() => undefined).finally(() => (process.env = original));
    const connection = await NativeConnection.connect({ address: endpoint.address });
    const client = await connectClient(endpoint);
    const wrapped = Object.entries(standIns).map(([name, standIn]) => [
      name,
      async (input) => ({ body: await standIn(input) }),
    ]);
    const taskQueue = hostQueue(project);
    const worker = await Worker.create({
      connection,
      taskQueue,
      namespace: client.options.namespace,
      activities: Object.fromEntries(wrapped),
      workflowBundle: await bundleWorkflowCode({
        workflowsPath: fileURLToPath(import.meta.resolve('#dist/workflows/index.js')),
        logger: new DefaultLogger('ERROR'),
      }),
    });
    const start = (type, workflowId, input) =>
      client.workflow.start(type, { workflowId, taskQueue, args: [{ project, ...input }] });
    await worker.runUntil(story(start)).finally(() => connection.close());
    await client.connection.close();
  });

describe('the merge queue', () => {
  it('waits ever longer under a hold, up to five minutes, and looks at once on news', () => {
    const hold = { kind: 'checked-out', reason: 'Checked out', next: 'switch' };
    const prepareBatch = () => ({ answers: [], chain: [], hold });
    return withWorkflows({ prepareBatch }, async (start) => {
      const requests = [{ kind: 'merge', task: 'a', step: 1, commit: 'c', withdrawn: false }];
      const queue = (branch, heldRounds) =>
        start('mergeQueueWorkflow', queueWorkflowId(project, branch), {
          branch,
          state: { gate: 'open', requests, heldRounds },
        });
      const waitsOf = (handle, length) =>
        eventually(`${length} waits`, async () => {
          const waits = (await handle.fetchHistory()).events
            .flatMap((event) => event.timerStartedEventAttributes ?? [])
            .map(({ startToFireTimeout }) => Number(startToFireTimeout.seconds));
          return waits.length >= length && waits.slice(0, length);
        });
      const [fresh, old] = await Promise.all([queue('fresh'), queue('old', 2000)]);
      assert.deepEqual(await waitsOf(old, 1), [300]);
      await old.signal('enqueue', { body: { gate: 'closed', requests: [] } });
      await old.signal('enqueue', { body: { gate: 'open', requests: [] } });
      assert.deepEqual(await waitsOf(old, 2), [300, 3]);
      assert.deepEqual(await waitsOf(fresh, 2), [3, 6]);
    });
  });

  it('does every branch operation of several that wait together', () => {
    const { promise: released, resolve: release } = deferred();
    const standIns = {
      loadProject: () => ({ tasks: [] }),
      recordProject: () => undefined,
      findEndedWorkflows: () => [],
      async prepareErrand({ request }) {
        await released;
        return { outcome: 'synced', commit: 'c', summary: request.errand.task };
      },
    };
    return withWorkflows(standIns, async (start) => {
      const id = projectWorkflowId(project);
      const handle = await start('projectWorkflow', id, { limits });
      const tasks = ['a', 'b', 'c', 'd'];
      const updates = [];
      for (const task of tasks) {
        const args = [envelope(id, 'sync', { limits, errand: { type: 'revert', task } })];
        updates.push(await handle.startUpdate('sync', { args, waitForStage: 'ACCEPTED' }));
      }
      release();
      const answers = await Promise.all(updates.map((update) => update.result()));
      assert.deepEqual(
        answers.map(({ body }) => body.summary),
        tasks,
      );
    });
  });
});

function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}
