import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { CHECKS, FILES, GOAL } from '../../examples/goal/project.js';
import { crashScenario } from './crashes.js';

const AGENT = fileURLToPath(new URL('../../examples/goal/agent.js', import.meta.url));
const providers = { script: { command: [process.execPath, AGENT] } };

/** Takes the example's goal to its end with auto_resume, and holds each task to one go. */
export const runExampleGoal = (env, look) =>
  crashScenario({ files: FILES, config: { providers, checks: CHECKS }, env }, async (world) => {
    const { ok, repo } = world;
    await ok('init', GOAL, '--entry-point', 'general-objective', '--auto-resume', '--yes');
    await ok('run');
    assert.equal((await ok('get', 'goal')).status, 'COMPLETED');

    const tasks = await ok('get', 'tasks');
    const counts = {};
    for (const { role_pair: pair } of tasks) counts[pair] = (counts[pair] ?? 0) + 1;
    assert.deepEqual(counts, {
      ...{ 'epic-planning-pair': 1, 'us-writing-pair': 4, 'architecture-main-pair': 1 },
      ...{ 'architecture-pair': 3, 'code-planning-pair': 3, 'coding-pair': 15 },
      ...{ 'slice-integration-pair': 3, 'integration-pair': 2 },
    });
    for (const { id, iteration, merge_commit: commit } of tasks) {
      assert.deepEqual([id, iteration, await world.merges(id)], [id, 1, commit ? 1 : 0]);
    }
    assert.match(await repo.read('integration', 'index.js'), /export \* as mile/);
    assert.equal((await ok('verify')).tasks.length, 27);
    assert.equal((await ok('get', 'duties')).length, 1);
    await look?.(world);
  });
