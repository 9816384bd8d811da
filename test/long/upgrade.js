// Builds the last release from this repository's history, so it needs a clone that is not shallow.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { builtInPipeline } from '#dist/adapters/project/user-config.js';
import { packagePath } from '#dist/adapters/system/places.js';
import { assertUnharmed, crashScenario, WAITING_DOER } from '#support/crashes.js';
import { eventually } from '#support/eventually.js';

const RELEASE = 'ac83ac4';

async function builtRelease() {
  const cwd = packagePath('.cache/releases', RELEASE);
  if (!existsSync(join(cwd, 'node_modules'))) {
    mkdirSync(cwd, { recursive: true });
    await execa('git', ['-C', packagePath(), 'archive', RELEASE], { encoding: 'buffer' }).pipe(
      'tar',
      ['-x', '-C', cwd],
    );
    symlinkSync(packagePath('node_modules'), join(cwd, 'node_modules'));
  }
  await execa(process.execPath, ['scripts/build.js'], { cwd });
  return join(cwd, 'bin/liza.js');
}

const SCRIPTS = {
  doer: `case $LIZA_ROLE/$LIZA_TASK in
    code-planner/*) liza set-task-output $LIZA_TASK --output '[{"desc":"A","done_when":"B","scope":"Any"}]' ;;
    */works) ${WAITING_DOER}; exit ;;
    */asks) if first_time asked; then liza mark-blocked asks --reason Stuck; exit; fi ;;
  esac; echo $LIZA_TASK > $LIZA_TASK; submit`,
  reviewer: '[ -n "$LIZA_WAKE" ] || approve',
};

describe('a project that 0.3.0 began', () => {
  it('is finished by this build, with an agent at work, a blocked task and a goal at a checkpoint', async () => {
    const old = await builtRelease();
    const files = {
      'specs/vision.md': '# Goal\n',
      '.liza/pipeline.yaml': await builtInPipeline('full'),
    };
    await crashScenario({ ...SCRIPTS, files }, async (world) => {
      const { ok, marked, mark, statuses, file, repo, env } = world;
      async function before(status, ...args) {
        const options = {
          cwd: repo.root,
          env,
          extendEnv: false,
          reject: false,
          stdin: 'ignore',
          all: true,
        };
        const { exitCode, stdout, all } = await execa(
          process.execPath,
          [old, ...args, '--json'],
          options,
        );
        assert.equal(exitCode, status, all);
        return JSON.parse(stdout);
      }
      const add = (id) =>
        before(0, 'add-task', '--id', id, '--desc', `Do ${id}`, '--done', 'It is done');
      await before(0, 'init', 'Goal', '--entry-point', 'technical-spec', '--yes');
      await before(0, 'run', '--detach');
      const status = async () => (await before(0, 'status')).result;
      await eventually('a checkpoint', async () => (await status()).sprint.status === 'CHECKPOINT');
      await add('asks');
      await add('works');
      const agent = await marked('works-1');
      const { counts } = await eventually('all else to rest', async () => {
        const now = await status();
        return now.counts.BLOCKED && now.agents.length === 1 && now;
      });

      await before(0, 'sprint-checkpoint');

      // It reads the old ledger beside the old worker, and then replaces that worker.
      assert.deepEqual((await ok('status')).counts, counts);
      await ok('unblock-task', 'asks', '--reason', 'Go on');
      assert.ok(world.isAlive(agent));
      assert.equal((await ok('status')).sprint.status, 'CHECKPOINT');
      await mark('go');
      await ok('resume');

      assert.equal((await ok('run')).goal.status, 'COMPLETED');

      await assertUnharmed(world, 'works');
      const all = await statuses();
      assert.deepEqual(
        Object.values(all).filter((it) => !/MERGED|CLEAN/.test(it)),
        [],
      );
      for (const id of Object.keys(all)) {
        const runs = [world.pids(id).length, world.pids(id, 'reviewer').length];
        assert.deepEqual(runs, [id === 'asks' ? 2 : 1, 1], id);
        assert.equal((await ok('get', id)).runs.length, runs[0] + runs[1], id);
      }
      assert.doesNotMatch(file('.liza/alerts.log'), /FORGED/);
      assert.match((await before(1, 'status')).error.message, /a newer Liza wrote/);
    });
  });
});
