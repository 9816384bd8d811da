import assert from 'node:assert/strict';
import { realpath, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { byTask, linesOf, reasonsOf, userRuns } from '#support/context.js';

const PNPM = new URL('../clis/node_modules/pnpm/bin/pnpm.cjs', import.meta.url);

const MONOREPO = {
  '.gitignore': 'node_modules\n__pycache__\n',
  'web/package.json': '{"private":true}',
  'web/pnpm-workspace.yaml': 'packages: [lib, app]\n',
  'web/lib/package.json': '{"name":"lib","version":"1.0.0"}',
  'web/lib/index.js': 'module.exports = 3;',
  'web/app/package.json': JSON.stringify({
    name: 'app',
    dependencies: { lib: 'workspace:*' },
    scripts: { test: 'node test.js' },
  }),
  'web/app/test.js': "require('assert').equal(require('lib'), 3, 'lib is broken');",
  'api/pyproject.toml': '[tool.black]\n',
  'api/total.py': 'TOTAL = 3\n',
  'api/test_total.py': `import unittest, total
class Total(unittest.TestCase):
    def test_total(self): self.assertEqual(total.TOTAL, 3, "api is broken")
`,
};

const failureOf = async ({ task }, id) => reasonsOf(await task(id), 'checks_failed').join();

describe('checks', () => {
  it('sets up and tests a pnpm workspace and a Python package, each by its own tools [long]', () => {
    const doers = {
      web: 'echo "module.exports = 4;" > web/lib/index.js; submit',
      api: 'echo "TOTAL = 44" > api/total.py; submit',
      sound: `test -e web/app/node_modules/lib && ${WRITE_AND_SUBMIT}`,
    };
    const options = {
      files: MONOREPO,
      config: { max_coder_iterations: 1, max_agents: 1 },
      doer: byTask(doers),
      env: { npm_config_offline: 'true' },
    };
    return scenario(options, async (world) => {
      const { add, bin, liza, repo } = world;
      await symlink(await realpath(PNPM), join(bin, 'pnpm'));
      await userRuns(world, 'cd web; pnpm install; git add .; git commit -qm Lock');
      await add(...Object.keys(doers));
      const { exitCode, all } = await liza('run');
      assert.equal(exitCode, 3, all);
      assert.match(all, /Set-up: pnpm install --frozen-lockfile \(in web\)/);
      assert.match(await failureOf(world, 'web'), /pnpm .* in web[^]*lib is broken/);
      assert.match(await failureOf(world, 'api'), /python3 .* in api[^]*api is broken/);
      assert.equal(await repo.git('diff', '--name-only', 'main', 'integration'), 'sound.txt');
    });
  });

  it("tests a clean checkout that cannot reach the user's files, and sets it up when locks change", () => {
    const files = {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': '{}',
      'package-lock.json': '1',
      'packages/lib/index.js': 'module.exports = 3;',
      'tools/helper.js': 'module.exports = 3;',
    };
    const imports = `node -e 'for (const name of ["lib", "helper"])
      require("assert").equal(require(name), 3, name + " is broken")'`;
    const config = {
      max_agents: 1,
      max_coder_iterations: 1,
      timeouts: { setup: '4s' },
      post_worktree_cmd: `! grep -q hang package-lock.json || case "$PWD" in */check-*) sleep 600;; esac
        case "$PWD" in */check-*) echo "$(cat package-lock.json)" >> "$MARKS/installs"; esac
        case "$PWD" in */check-*) mkdir node_modules; ln -s ../packages/lib node_modules/lib
          mkdir tools/lib.egg-info tools/__pycache__; touch tools/lib.egg-info/PKG-INFO tools/__pycache__/a; esac`,
      checks: [
        {
          name: 'fresh',
          run: 'mkdir dist && test ! -e stray && touch stray && ls tools/*.egg-info',
        },
        { name: 'imports', run: imports },
        {
          name: 'docs',
          run: 'test -d docs || exit 0; cat; echo begun; sleep 600',
          paths: ['docs'],
          timeout: '3s',
        },
      ],
    };
    const doers = {
      linked: `echo "module.exports = 4;" > packages/lib/index.js; node -p 'require("lib")' > "$MARKS/seen" || echo unseen > "$MARKS/seen"`,
      searched: 'echo "module.exports = 4;" > tools/helper.js',
      slow: 'mkdir docs; touch docs/x',
      sound: 'touch sound.md',
      relocked: 'echo 2 > package-lock.json',
      hung: 'echo hang > package-lock.json',
    };
    return scenario({ files, config, doer: `${byTask(doers)}\nsubmit` }, async (world) => {
      const { add, env, expect, processes, repo, task } = world;
      await userRuns(world, 'mkdir node_modules; ln -s ../packages/lib node_modules/lib');
      env.NODE_PATH = join(repo.root, 'tools');
      await add(...Object.keys(doers));
      const { merged, holds } = await expect(3, 'run');
      assert.deepEqual(holds, []);

      assert.deepEqual(
        merged.map(({ id }) => id),
        ['sound', 'relocked'],
      );
      assert.deepEqual(
        linesOf(world, 'seen'),
        ['unseen'],
        "the doer's own test saw the user's copy",
      );
      assert.match(await failureOf(world, 'linked'), /Error.*lib is broken/);
      assert.match(await failureOf(world, 'searched'), /Error.*helper is broken/);
      assert.match(await failureOf(world, 'slow'), /"docs".*timed out after 3 s.\n\nbegun/);
      assert.match(await failureOf(world, 'hung'), /^Set-up[^]*timed out after 4 s/);
      assert.deepEqual(
        (await task('sound')).receipts
          .filter(({ gate }) => gate === 'checks')
          .map(({ name }) => name),
        ['fresh', 'imports'],
      );
      assert.deepEqual(linesOf(world, 'installs'), ['1', '2']);
      assert.deepEqual(
        (await processes()).filter(({ command }) => /sleep/.test(command)),
        [],
      );
    });
  });

  it('gives each slot its own ports and Compose name, and runs an exclusive check alone [long]', () => {
    const names = 'echo $LIZA_SLOT $LIZA_PORT_START $LIZA_PORT_END $COMPOSE_PROJECT_NAME';
    const logged = (name, work) =>
      `. "$SAY"; echo +${name} >> "$MARKS/order"; ${work}; echo -${name} >> "$MARKS/order"`;
    // The tasks' shared checks cannot end until all three run together.
    const together = `${names} >> "$MARKS/checks"; mark "up-$LIZA_SLOT"
      [ $LIZA_SLOT = 0 ] || for n in 1 2 3; do wait_for "up-$n"; done; sleep 0.$LIZA_SLOT`;
    const checks = [
      { name: 'shared', run: logged('shared', together) },
      { name: 'alone', run: logged('alone', 'sleep 0.4'), exclusive: true },
    ];
    const doer = `${names} >> "$MARKS/doers"; ${WRITE_AND_SUBMIT}`;
    return scenario({ config: { checks }, doer }, async (world) => {
      await world.add('a', 'b', 'c');
      await world.ok('run');
      const slots = [...new Set(linesOf(world, 'checks'))].sort();
      assert.deepEqual(linesOf(world, 'doers').sort(), slots.slice(1));
      const rows = slots.map((line) => line.split(' ')).sort((a, b) => a[1] - b[1]);
      assert.equal(new Set(rows.map(([, , , compose]) => compose)).size, 4);
      rows.slice(1).forEach(([, start], before) => assert.ok(+start > +rows[before][2]));

      let running = [];
      for (const line of linesOf(world, 'order')) {
        if (line.startsWith('+')) running.push(line.slice(1));
        else running = running.toSpliced(running.indexOf(line.slice(1)), 1);
        assert.ok(running.length < 2 || !running.includes('alone'), running.join());
      }
      assert.ok(linesOf(world, 'order').filter((line) => line === '+alone').length >= 4);
    });
  });
});
