import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { savedSets } from './histories.js';

const builtCode = () => readFile(new URL(import.meta.resolve('#dist/workflows.bundle.js')), 'utf8');

async function failuresOf(code, runs) {
  const failures = [];
  const replays = Worker.runReplayHistories({ workflowBundle: { code } }, runs);
  for await (const { workflowId, error } of replays) {
    if (error) failures.push(`${workflowId}: ${error.message}`);
  }
  return failures;
}

describe('saved histories', () => {
  before(() =>
    Runtime.install({
      logger: new DefaultLogger('ERROR'),
      telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' } } },
    }),
  );

  it('of every release replay on this build', async () => {
    const sets = await savedSets();
    assert.ok(sets.length > 0);
    for (const { name, runs } of sets) {
      assert.deepEqual(await failuresOf(await builtCode(), runs), [], name);
    }
  });

  it('do not replay on a build that calls another activity', async () => {
    const [{ runs }] = await savedSets();
    const changed = (await builtCode()).replaceAll('"claimTask"', '"takeTask"');
    const [failure] = await failuresOf(changed, [runs.find(({ type }) => type === 'taskWorkflow')]);
    assert.match(failure, /nondetermin/i);
  });
});
