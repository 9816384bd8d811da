import assert from 'node:assert/strict';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { assertHoldsWork, assertUnharmed, crashScenario, WAITING_DOER } from '#support/crashes.js';
import { eventually, worktreeIn } from '#support/scenario.js';

const end = ({ temporal }, how, name) =>
  temporal(async (client, project) => {
    const handle = client.workflow.getHandle(`${project}/${name}`);
    const run = client.workflow.getHandle(handle.workflowId, (await handle.describe()).runId);
    await run[how]();
    await assert.rejects(run.result());
  });

async function loseDatabase({ reboot, lizaHome }) {
  await reboot();
  for (const name of await readdir(join(lizaHome, 'server'))) {
    if (name.includes('.db')) await rm(join(lizaHome, 'server', name));
  }
}

describe('workflows that are ended from outside', () => {
  it('block a task with its work kept, and cost the queue and the project nothing', () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const { add, ok, expect, liza, marked, mark, reaches, isAlive, file } = world;
      await add('terminate', 'cancel', 'spared');
      const run = expect(3, 'run');
      await marked('spared-1');
      const agents = [await marked('terminate-1'), await marked('cancel-1')];
      for (const how of ['terminate', 'cancel']) await end(world, how, `task/${how}`);
      await end(world, 'terminate', 'merge-queue/integration');
      for (const id of ['terminate', 'cancel']) {
        assert.match((await reaches(id, 'BLOCKED')).blocked_reason, /ended from outside/);
        assert.equal(file(worktreeIn(world.repo.root, `${id}/${id}.loose`)), 'loose\n');
      }
      assert.ok(!agents.some(isAlive));

      await end(world, 'cancel', 'project');
      await eventually('the board to say so', async () =>
        /ended from outside Liza, or lost/.test((await liza('status')).stdout),
      );
      await ok('start');
      await end(world, 'cancel', 'merge-queue/integration');
      await end(world, 'terminate', 'project');
      await mark('go');
      await run;
      for (const id of ['terminate', 'cancel']) await ok('recover-task', id);
      await ok('run');
      await assertUnharmed(world, 'spared');
      for (const id of ['terminate', 'cancel']) await assertUnharmed(world, id, 2);
    }));
});

describe('lost data', function () {
  // Dozens of commands, which a busy machine takes minutes over.
  this.timeout(600_000);

  it("goes on from the ledger without the server's database, and from the export without both [long]", () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const { add, ok, expect, marked, mark, repo, statuses, file, isAlive } = world;
      await add('a', { id: 'b', depends: ['a'] }, { id: 'c', depends: ['b'] });
      await ok('start');
      await marked('a-1');
      await loseDatabase(world);
      assert.deepEqual(await ok('import'), { tasks: 3, imported: [] });
      await mark('go-a');
      await ok('start');
      const agent = await marked('b-1');
      await assertUnharmed(world, 'a', 2);

      // The server, the worker and the agent all outlive the ledger.
      await ok('export');
      await rm(join(repo.root, '.git/liza/ledger'), { recursive: true });
      assert.deepEqual(await ok('import'), { tasks: 3, imported: [] });
      assert.ok(isAlive(agent));
      await mark('go-b');
      await ok('start');
      await marked('c-1');
      const loose = worktreeIn(repo.root, 'c/c.loose');

      await ok('export');
      await loseDatabase(world);
      await rm(join(repo.root, '.git/liza'), { recursive: true });
      assert.match((await expect(1, 'run')).message, /liza import/);
      assert.equal((await ok('import')).imported.length, 3);
      assert.deepEqual((await ok('import')).imported, []);
      assert.equal(file(loose), 'loose\n');
      await mark('go');
      await ok('run');
      assert.deepEqual(await statuses(), { a: 'MERGED', b: 'MERGED', c: 'MERGED' });
      for (const id of ['a', 'b', 'c']) {
        assert.equal(await world.merges(id), 1);
        await assertHoldsWork(world, 'integration', id);
      }
    }));
});
