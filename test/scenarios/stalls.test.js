import assert from 'node:assert/strict';
import { chmod, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { byTask, reasonsOf } from '#support/context.js';

describe('agents that stall', () => {
  it('ends those that hang or do nothing, spares one that works in silence, and leaves no orphan', () => {
    const doers = {
      endless: 'echo kept > endless.txt; while :; do echo busy; sleep 0.2; done',
      mute: 'sleep 601',
      editing: `(sleep 8; mark edited) & until marked edited; do date > editing.txt; sleep 0.2; done
        echo whole > editing.txt; submit`,
      lingering: `${WRITE_AND_SUBMIT}; while :; do echo done; sleep 0.2; done`,
      orphaning: `node -e 'require("child_process").spawn("sh", ["-c", "trap : TERM; while :; do sleep 602; done"],
        { detached: true, stdio: "ignore" }).unref()'; cat; ${WRITE_AND_SUBMIT}`,
      empty: 'exit 0',
      unchanged: 'submit',
    };
    const config = {
      max_agents: 3,
      max_failed_runs: 1,
      max_coder_iterations: 1,
      timeouts: { run: '20s', idle: '6s', closing_grace: '1s' },
    };
    return scenario({ config, doer: byTask(doers) }, async (world) => {
      const { add, expect, ok, repo, runs, processes } = world;
      await add(...Object.keys(doers));
      const { merged, unfinished } = await expect(3, 'run');

      const done = ['editing', 'lingering', 'orphaning'];
      assert.deepEqual(
        merged.map(({ id }) => id),
        done,
      );
      assert.deepEqual(
        runs('reviewer')
          .map(({ task }) => task)
          .sort(),
        done,
      );
      assert.equal(runs('doer').filter(({ task }) => done.includes(task)).length, 3);
      assert.equal(await repo.read('integration', 'editing.txt'), 'whole\n');

      const why = Object.fromEntries(unfinished.map(({ id, reason }) => [id, reason]));
      assert.match(why.endless, /past its deadline/);
      assert.match(why.mute, /idle for too long/);
      assert.match(why.empty, /without its closing command/);
      assert.match(reasonsOf(await ok('get', 'unchanged'), 'submission_refused')[0], /no file/);
      assert.deepEqual(
        (await processes()).filter(({ command }) => /sleep|agent\.sh/.test(command)),
        [],
      );

      await repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' });
      await chmod(join(repo.root, '.git/hooks/pre-commit'), 0o755);
      const { stdout } = await world.liza('cancel-task', 'endless');
      const [ref] = /refs\/liza\/saved\/\S+$/m.exec(stdout);
      assert.equal(await repo.read(ref, 'endless.txt'), 'kept\n');
    });
  });

  it('names a CLI that is missing, at the start or later, and tries it no second time [long]', () =>
    scenario({ doer: `rm "$MARKS/../bin/critic"; ${WRITE_AND_SUBMIT}` }, async (world) => {
      const { add, bin, configure, expect, folder, ok, runs, task } = world;
      const agent = join(folder, 'agent.sh');
      const providers = {
        maker: { command: ['sh', agent] },
        critic: { command: ['critic', agent] },
      };
      const sandbox = { allow: { paths: [bin] } };
      await configure({ providers, sandbox, agents: { doer: 'maker', reviewer: 'critic' } });
      await add('a');
      assert.match((await expect(1, 'run')).message, /critic was not found on PATH/);
      assert.deepEqual(runs(), []);

      const install = () => symlink('/bin/sh', join(bin, 'critic'));
      await install();
      assert.match((await expect(3, 'run')).unfinished[0].reason, /critic could not start/);
      assert.equal((await task('a')).runs.length, 2);

      await install();
      await ok('unblock-task', 'a');
      await ok('run');
      assert.deepEqual(
        runs().map(({ type }) => type),
        ['doer', 'reviewer'],
      );
    }));
});
