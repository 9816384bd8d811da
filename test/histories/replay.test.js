import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { Worker } from '@temporalio/worker';
import { ENGINE_VERSION } from '#dist/domain/engine/version.js';
import { quietRuntime } from '../workflows/harness.js';
import { savedSet } from './histories.js';

const builtCode = () => readFile(new URL(import.meta.resolve('#dist/workflows.bundle.js')), 'utf8');

const NO_SINKS = { projection: { soon: { fn: () => undefined } } };

async function failuresOf(code, runs) {
  const failures = [];
  const replays = Worker.runReplayHistories({ workflowBundle: { code }, sinks: NO_SINKS }, runs);
  for await (const { workflowId, error } of replays) {
    if (error) failures.push(`${workflowId}: ${error.message}`);
  }
  return failures;
}

describe('saved histories', () => {
  before(quietRuntime);

  it('of this engine version replay on this build', async () => {
    const { engine, runs } = await savedSet();
    assert.equal(engine, ENGINE_VERSION);
    assert.equal(new Set(runs.map(({ type }) => type)).size, 7);
    assert.deepEqual(await failuresOf(await builtCode(), runs), []);
  });

  it('do not replay on a build that calls another activity', async () => {
    const { runs } = await savedSet();
    const changed = (await builtCode()).replaceAll('.claimTask(', '.takeTask(');
    const [failure] = await failuresOf(changed, [runs.find(({ type }) => type === 'taskWorkflow')]);
    assert.match(failure, /nondetermin/i);
  });
});
