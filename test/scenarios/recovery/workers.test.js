import assert from 'node:assert/strict';
import { cp, mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { assertUnharmed, crashScenario, WAITING_DOER } from '#support/crashes.js';
import { eventually, LIZA, scenario } from '#support/scenario.js';

/** A second installation, which differs from this one in its build's id. */
async function otherBuild(folder) {
  const [from, to] = [join(LIZA, '../..'), join(folder, 'other')];
  await mkdir(to);
  for (const name of ['bin', 'dist', 'package.json', 'oclif.manifest.json']) {
    await cp(join(from, name), join(to, name), { recursive: true });
  }
  for (const name of ['node_modules', 'contracts', 'pipelines']) {
    await symlink(join(from, name), join(to, name));
  }
  await writeFile(join(to, 'dist/build-id'), 'other');
  return join(to, 'bin/liza.js');
}

describe('workers', () => {
  it('replace one of another build in mid-review, and end with the server when idle [long]', () =>
    crashScenario(
      {
        env: { LIZA_IDLE_SECONDS: '2' },
        doer: WAITING_DOER,
        reviewer: 'mark reviewing; wait_for verdict; approve',
      },
      async (world) => {
        const { ok, mark, marked, parts, repo, env, everything } = world;
        const program = await otherBuild(world.folder);
        const old = (...args) =>
          execa(process.execPath, [program, ...args], { cwd: repo.root, env, extendEnv: false });
        await mark('go');
        await old('add-task', '--id', 'a', '--desc', 'Do a', '--done', 'It is done');
        await old('start');
        await marked('reviewing');
        await old('pause');

        await ok('resume');
        const now = [...(await parts('worker')), ...(await parts('supervisor'))];
        assert.deepEqual(
          now.map(({ command }) => command.includes(join(LIZA, '../../'))),
          [true, true],
        );
        await mark('verdict');
        await eventually('all to end by itself', async () => !(await everything()).length);
        await assertUnharmed(world, 'a');
        assert.equal(world.pids('a', 'reviewer').length, 1);
      },
    ));

  it('go on from the ledger where the history of the project cannot be replayed', () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const { ok, mark, marked, reaches, temporal, repo, env } = world;
      const program = await otherBuild(world.folder);
      const bundle = join(program, '../../dist/workflows.bundle.js');
      const withTimer = (await readFile(bundle, 'utf8')).replace(
        /async function projectWorkflow\(.*\{/,
        '$& setTimeout(() => {}, 1);',
      );
      await writeFile(bundle, withTimer);
      const options = { cwd: repo.root, env, extendEnv: false };
      for (const args of [
        ['add-task', '--id', 'a', '--desc', 'Do a', '--done', 'Done'],
        ['start'],
      ]) {
        await execa(process.execPath, [program, ...args], options);
      }
      await marked('a-1');

      // The workflow fails on this very command, which must count all the same.
      assert.equal((await ok('pause')).mode, 'paused');
      await ok('resume');
      await mark('go');
      await reaches('a', 'MERGED');
      await assertUnharmed(world, 'a');
      assert.doesNotMatch(world.file('.liza/log.yaml'), /project_idle/);
      await temporal(async (client) => {
        const failed = async () => (await client.workflow.count('ExecutionStatus="Failed"')).count;
        assert.equal(await eventually('the failure to be listed', failed), 1);
      });
    }));

  it('run in the foreground on the server of TEMPORAL_ADDRESS, and adopt across a restart [long]', () =>
    scenario({}, async (host) => {
      const { address } = await host.ok('up');
      await crashScenario(
        { env: { TEMPORAL_ADDRESS: address }, doer: WAITING_DOER },
        async (world) => {
          const { add, ok, liza, expect, mark, marked, parts, reaches } = world;
          const first = liza('worker');
          await eventually('the worker', async () => (await ok('status')).worker.running);
          assert.match((await expect(1, 'worker')).message, /has a worker already/);
          await add('a');
          await ok('start');
          await marked('a-1');
          for (const part of ['server', 'supervisor', 'worker'])
            assert.deepEqual(await parts(part), []);
          first.kill('SIGINT');
          assert.equal((await first).exitCode, 0);

          await mark('go');
          void liza('worker');
          await reaches('a', 'MERGED');
          await assertUnharmed(world, 'a');
        },
      );
    }));
});
