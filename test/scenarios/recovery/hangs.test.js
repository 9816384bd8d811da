import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { assertUnharmed, crashScenario, WAITING_DOER } from '#support/crashes.js';
import { eventually, LIZA, scenario } from '#support/scenario.js';
import { canMountDisks, smallDisk } from '#support/small-disk.js';
import { byTask } from '#support/context.js';

// A hole in the file counts as output, and takes no room.
const FLOOD = `node -e 'fs.ftruncateSync(1, 300 * 2 ** 20)'; sleep 600`;

/** Runs a command, and gives a way to wait for what it says. */
function following(command) {
  let said = '';
  command.all.on('data', (chunk) => (said += chunk));
  return { command, says: (words) => eventually(words, () => words.test(said), 180_000) };
}

describe('hangs and runaways', function () {
  this.timeout(600_000);

  it('an agent that floods is told once, then blocked, and a check that floods is named', () =>
    scenario(
      {
        config: {
          max_coder_iterations: 5,
          checks: [{ name: 'test', run: `if [ -e loud ]; then ${FLOOD}; fi` }],
        },
        doer: byTask({
          agent: FLOOD,
          check:
            'if [ "$LIZA_ITERATION" = 1 ]; then touch loud; else rm loud; touch quiet; fi; submit',
        }),
      },
      async ({ add, expect, task, runs }) => {
        await add('agent', 'check');
        await expect(3, 'run');
        const promptsOf = (id) =>
          runs('doer').flatMap((run) => (run.task === id ? run.prompt : []));
        assert.match((await task('agent')).blocked_reason, /flooded its output with 300 MB/);
        assert.equal(promptsOf('agent').length, 2);
        assert.match(promptsOf('agent')[1], /It was ended because it flooded its output/);
        assert.match(promptsOf('check')[1], /Check "test" .* was ended because it flooded/);
        assert.equal((await task('check')).status, 'MERGED');
      },
    ));

  it('everything ends when LIZA_HOME is deleted, watched or not, and the work goes on', () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const { add, ok, liza, mark, marked, kill, everything, lizaHome, isAlive } = world;
      // In one step, as a deletion that Liza's own writes cannot fail.
      const deleteHome = (name) => execa('mv', [lizaHome, join(world.folder, name)]);
      await add('a');
      const attached = liza('run');
      await marked('a-1');
      await deleteHome('first');
      assert.match((await attached).all, /was deleted, so Liza has ended.*liza run/);
      await eventually('all to end by itself', async () => !(await everything()).length);

      await ok('start');
      const orphan = await marked('a-2');
      await kill('supervisor', 'worker', 'runner');
      await deleteHome('second');
      assert.ok(isAlive(orphan));
      await ok('down');
      assert.deepEqual(await everything(), []);

      await mark('go');
      await ok('run');
      await assertUnharmed(world, 'a', 3);
      assert.match((await liza('status')).stdout, /4 runs of unknown cost/);
    }));

  it('refuses a second LIZA_HOME while the first has a worker or an agent, and then moves to it', () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const { add, ok, mark, marked, kill, lizaHome, folder } = world;
      const inOther = (...args) =>
        execa(process.execPath, [LIZA, ...args], {
          ...{ cwd: world.repo.root, extendEnv: false, reject: false, all: true },
          env: { ...world.env, LIZA_HOME: join(folder, 'other') },
        });
      async function assertRefused(command) {
        const { exitCode, all } = await inOther(command);
        assert.notEqual(exitCode, 0);
        assert.ok(all.includes(`in this repository with LIZA_HOME at ${lizaHome}`), all);
      }
      await add('a');
      await ok('start');
      await marked('a-1');
      for (const command of ['run', 'stop', 'down']) await assertRefused(command);
      await kill('supervisor', 'worker');
      await assertRefused('run');

      await ok('down');
      await mark('go');
      const { exitCode, all } = await inOther('run').finally(() => inOther('down'));
      assert.equal(exitCode, 0, all);
      // The first home's workflows still have the task unfinished.
      await ok('run');
      await assertUnharmed(world, 'a', 2);
    }));

  it('charges a run that ended with no worker alive, though LIZA_HOME is then deleted', () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const { add, ok, liza, mark, marked, kill, lizaHome, everything } = world;
      await add('a');
      await ok('start');
      await marked('a-1');
      await kill('supervisor', 'worker', 'server');
      await mark('go');
      await eventually('the run to end', async () => !(await everything()).length);
      await execa('mv', [lizaHome, join(world.folder, 'gone')]);

      await ok('run');
      await assertUnharmed(world, 'a', 2);
      assert.match((await liza('status')).stdout, /3 runs of unknown cost/);
    }));

  for (const [part, mark] of [
    ['LIZA_HOME', ''],
    ['the repository', ' [long]'],
  ]) {
    it(`stop and down work when the disk of ${part} is full${mark}`, function () {
      if (!canMountDisks) this.skip();
      return crashScenario({ doer: WAITING_DOER }, async (world) => {
        const isHome = part === 'LIZA_HOME';
        const { root } = world.repo;
        const disk = await smallDisk(isHome ? world.lizaHome : root, 'size=60m');
        try {
          if (!isHome) cpSync(root, disk.outside, { recursive: true });
          const [program, ...words] = disk.enter(root);
          const ok = async (...args) => {
            const command = [...words, process.execPath, LIZA, ...args, '--json'];
            const { stdout } = await execa(program, command, { env: world.env, extendEnv: false });
            return JSON.parse(stdout).result;
          };
          await ok('add-task', '--id', 'a', '--desc', 'Do a', '--done', 'It is done');
          await ok('start');
          const agent = await world.marked('a-1');
          const filler = disk.fill();

          await ok('stop');
          assert.ok(!world.isAlive(agent));
          assert.equal((await ok('status')).mode, 'stopped');
          await ok('down');
          assert.deepEqual(await world.everything(), []);

          rmSync(filler);
          await ok('up');
          assert.equal((await ok('status')).mode, 'stopped');
          await world.mark('go');
          await ok('run');
          const { status, iteration } = await ok('get', 'a');
          assert.deepEqual([status, iteration, world.pids('a').length], ['MERGED', 1, 2]);
        } finally {
          disk.close();
        }
      });
    });
  }

  it('a frozen server, supervisor, runner and worker are each replaced, and liza run says so [long]', () =>
    crashScenario({ doer: WAITING_DOER }, async (world) => {
      const freeze = async (name) => (await world.parts(name))[0].kill('SIGSTOP');
      await world.add('a');
      const { command, says } = following(world.liza('run'));
      await world.marked('a-1');
      for (const name of ['server', 'supervisor', 'runner']) await freeze(name);
      await says(/The Temporal server at \S+ does not answer/);
      await says(/The Temporal server \(pid \d+\) was frozen/);
      await says(/The supervisor \(pid \d+\) was frozen/);
      await freeze('worker');
      await world.mark('go');
      await says(/The worker \(pid \d+\) was frozen/);
      assert.equal((await command).exitCode, 0);
      await assertUnharmed(world, 'a');
    }));

  it('another server that stops answering is told of, and a stop holds without it [long]', () =>
    crashScenario({}, async (host) => {
      const { address } = await host.ok('up');
      const [server] = await host.parts('server');
      const options = { env: { TEMPORAL_ADDRESS: address }, doer: WAITING_DOER };
      await crashScenario(options, async (world) => {
        await world.add('a');
        const { command, says } = following(world.liza('run'));
        const agent = await world.marked('a-1');
        // Its owner would replace it.
        await host.freeze();
        await says(/The Temporal server at \S+ does not answer/);
        await world.ok('stop');
        assert.ok(!world.isAlive(agent));

        server.kill('SIGCONT');
        await command;
        assert.equal((await world.ok('status')).mode, 'stopped');
        assert.equal(world.pids('a').length, 1);
      });
    }));
});
