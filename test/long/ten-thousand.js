// The server, the project's workflow, the signing and the board's activities are the real ones.
// Each task's workflow is a stand-in that speaks the protocol and runs no agent, check or merge,
// since ten thousand whole tasks would take hours. LIZA_TEST_TASKS sets the count.
import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { openProject } from '#dist/adapters/project/project.js';
import { findRepository } from '#dist/adapters/project/repository.js';
import { resolveSettings } from '#dist/adapters/project/resolve-settings.js';
import { saveSettings } from '#dist/adapters/records/settings.js';
import { Ledger } from '#dist/adapters/store/ledger.js';
import { storeText } from '#dist/adapters/store/texts.js';
import { limitsOf } from '#dist/domain/engine/budget/limits.js';
import { projectWorkflowId } from '#dist/domain/engine/names.js';
import { createWorkers } from '#dist/worker/create-workers.js';
import { startProject } from '#dist/worker/project-workflow.js';
import { connectClient } from '#dist/worker/server/connection.js';
import { ensureServer } from '#dist/worker/server/embedded.js';
import { Registry } from '#dist/worker/signing/registry.js';
import { envelope, SignedClient } from '#dist/worker/signing/signed-client.js';
import { eventually, scenario } from '#support/scenario.js';
import { PAIR } from '#support/tasks.js';

const COUNT = Number(process.env.LIZA_TEST_TASKS ?? 10_000);
const SLOTS = 32;
const STALL_MS = 10 * 60_000;
// Where Temporal begins to warn. It refuses at 51,200 events, 50 MB and 2 MB.
const WARNED_AT = { events: 10_240, historyBytes: 10 * 2 ** 20, eventBytes: 512 * 2 ** 10 };

async function withWorkers(link, work) {
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  const bundle = await bundleWorkflowCode({
    workflowsPath: fileURLToPath(new URL('../support/stand-in-workflows.js', import.meta.url)),
    logger: new DefaultLogger('ERROR'),
  });
  const [workflows, host] = await createWorkers(link, shutdown.signal, bundle);
  await host.runUntil(workflows.runUntil(() => work().finally(() => shutdown.abort())));
  await host.options.connection?.close();
}

/** The largest figures of the project's runs, and the id of each update that they completed. */
async function measure(client, workflowId) {
  const found = { runs: 0, events: 0, historyBytes: 0, eventBytes: 0, updates: [] };
  let runId;
  do {
    const { events } = await client.workflow.getHandle(workflowId, runId).fetchHistory();
    const sizes = events.map((event) => event.constructor.encode(event).finish().length);
    const bytes = sizes.reduce((sum, size) => sum + size);
    found.runs += 1;
    found.events = Math.max(found.events, events.length);
    found.historyBytes = Math.max(found.historyBytes, bytes);
    found.eventBytes = Math.max(found.eventBytes, ...sizes);
    for (const { workflowExecutionUpdateCompletedEventAttributes: update } of events) {
      if (update) found.updates.push(update.meta.updateId);
    }
    runId = events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId;
  } while (runId);
  return found;
}

async function run(link, limits) {
  const { project, registry } = link;
  const [ledger, signedClient] = [new Ledger(project), new SignedClient(registry)];
  const [sent, ids] = [[], []];
  async function update(kind, body) {
    const request = envelope(projectWorkflowId(project), kind, body);
    sent.push(request.requestId);
    return (await signedClient.update(request)).body;
  }
  async function add(tasks) {
    const plain = { description: 'Do it', doneWhen: 'Done', type: 'coding', pair: PAIR };
    const text = JSON.stringify(tasks.map((task) => ({ ...plain, ...task })));
    const { added } = await update('addTasks', { batch: await storeText(project, text) });
    assert.equal(added, tasks.length);
    ids.push(...tasks.map(({ id }) => id));
  }
  const done = () => ledger.totals().statuses.DONE ?? 0;

  await startProject(link);
  await add(
    Array.from({ length: COUNT }, (_, at) => ({
      ...{ id: `task-${at + 1}`, priority: 1 },
      dependsOn: at % 3 === 2 ? [`task-${at}`] : [],
    })),
  );
  await update('start', { limits, untilSettled: false, bringBase: true, accept: false });
  for (let last = { count: 0, at: Date.now() }; done() < COUNT;) {
    if (done() > last.count) last = { count: done(), at: Date.now() };
    assert.ok(Date.now() - last.at < STALL_MS, `The work stands still at ${last.count} tasks.`);
    await Promise.all([
      add([{ id: `late-${ids.length + 1}`, priority: 0, dependsOn: [] }]),
      update('limits', { limits }),
      sleep(3000),
    ]);
    assert.deepEqual(ledger.record().holds, []);
  }
  await eventually('the end', () => done() === ids.length && ledger.record().settled);

  const { updates, ...largest } = await measure(registry.client, projectWorkflowId(project));
  console.log({ tasks: ids.length, updates: sent.length, ...largest });
  assert.deepEqual(updates.sort(), sent.sort());
  assert.ok(largest.runs > COUNT / 200, `The project had only ${largest.runs} runs.`);
  for (const [name, limit] of Object.entries(WARNED_AT)) assert.ok(largest[name] < limit, name);

  const log = readFileSync(join(project.root, '.liza/log.yaml'), 'utf8');
  const ends = [...log.matchAll(/action: concluded\n {2}task: (.*)/g)].map(([, id]) => id);
  assert.deepEqual(ends.toSorted(), ids.toSorted());
  const places = new Map(ends.map((id, at) => [id, at]));
  for (const { id, dependsOn } of ledger.allTasks()) {
    for (const other of dependsOn) assert.ok(places.get(other) < places.get(id), id);
  }
  assert.doesNotMatch(log, /forgery/);
}

describe('a large board', () => {
  const before = { ...process.env };
  after(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, before);
  });

  it(`runs ${COUNT} tasks through many runs of the project, and loses no update`, () =>
    scenario({ config: { max_agents: SLOTS, checks: [] } }, async ({ env, repo, lizaHome }) => {
      Object.assign(process.env, env, { LIZA_HOME: lizaHome });
      const project = await openProject(await findRepository(repo.root));
      const settings = await resolveSettings(project, repo.root);
      await saveSettings(project, settings);
      const endpoint = await ensureServer(() => undefined);
      const client = await connectClient(endpoint);
      const link = { project, endpoint, registry: new Registry(project, client) };
      await withWorkers(link, () => run(link, limitsOf(settings.config)));
      await client.connection.close();
    })).timeout(120_000 + COUNT * 500);
});
