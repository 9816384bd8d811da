import assert from 'node:assert/strict';
import { crashScenario } from '#support/crashes.js';
import { eventually, scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { linesOf } from '#support/context.js';

const files = {
  'serve.js': `require('http').createServer((_, response) => response.end(process.cwd()))
    .listen(process.env.PORT, '127.0.0.1');`,
  // It passes only if the server that answers is this checkout's own.
  'ask.js': `require('http').get(process.env.SITE, { agent: false }, (response) =>
    response.on('data', (cwd) => process.exit(String(cwd) === process.cwd() ? 0 : 1)));`,
};
const site = {
  name: 'site',
  run: 'echo "$PORT" >> "$MARKS/started"; node serve.js',
  stop: 'echo "$PORT" >> "$MARKS/stopped"',
  env: { SITE: 'http://127.0.0.1:$PORT/' },
};
const checks = [{ name: 'ask', run: 'node ask.js' }];
const servers = async ({ processes }) =>
  (await processes()).filter(({ command }) => command.includes('node serve.js'));

async function assertAllEnded(world) {
  assert.deepEqual(await servers(world), []);
  assert.deepEqual(linesOf(world, 'stopped').sort(), linesOf(world, 'started').sort());
}

describe('services', () => {
  const ways = {
    'with a closed network': { network: 'none' },
    'in a sandbox': 'auto',
    'with no sandbox': 'off',
  };
  for (const [way, sandbox] of Object.entries(ways)) {
    it(`gives two tasks at once, and each check, their own, ${way} [long]`, () => {
      const doer = `mark "$LIZA_TASK"; wait_for a; wait_for b; node ask.js && { ${WRITE_AND_SUBMIT}; }`;
      const config = { services: [site], checks, sandbox, gates: { tdd: 'off' } };
      return scenario({ files, doer, config }, async (world) => {
        await world.add('a', 'b');
        await world.ok('run');
        assert.deepEqual(await world.statuses(), { a: 'MERGED', b: 'MERGED' });
        await assertAllEnded(world);
      });
    });
  }

  it('blocks a task with the output of one that fails, and starts no agent [long]', () => {
    const broken = { name: 'db', run: 'echo "no space for $PORT"; exit 7' };
    return scenario({ files, config: { services: [site, broken] } }, async (world) => {
      await world.add('a');
      await world.expect(3, 'run');
      const task = await world.task('a');
      assert.equal(task.status, 'BLOCKED');
      assert.match(JSON.stringify(task), /service db .* exited with status 7.*no space for \d+/);
      assert.deepEqual(world.runs(), []);
      await assertAllEnded(world);

      await world.configure({
        services: [{ ...site, run: `(${site.run}) &`, ready: 'node ask.js' }],
      });
      await world.ok('unblock-task', 'a');
      await world.ok('run');
      assert.equal((await world.task('a')).status, 'MERGED');
      await assertAllEnded(world);
    });
  });

  it('fails the checks when theirs never gets ready [long]', () => {
    const slow = { name: 'slow', for: 'checks', run: 'echo warming; sleep 600', timeout: '1s' };
    return scenario({ files, config: { services: [slow], checks } }, async (world) => {
      await world.add('a');
      const { all, exitCode } = await world.liza('run');
      assert.equal(exitCode, 3);
      assert.match(all, /service slow .* was not ready after 1 s[^]*warming/);
      assert.deepEqual(world.runs(), []);
    });
  });

  for (const ending of ['liza down', 'a run whose worker was killed']) {
    it(`leaves nothing running after ${ending} [long]`, () => {
      const doer = 'mark working; wait_for go';
      return crashScenario({ files, doer, config: { services: [site] } }, async (world) => {
        await world.add('a');
        await world.ok('start');
        await world.marked('working');
        assert.ok((await servers(world)).length);
        if (ending === 'liza down') await world.ok('down');
        else await world.kill('supervisor', 'worker').then(() => world.mark('go'));
        await eventually('the stop command', () => world.isMarked('stopped'));
        await assertAllEnded(world);
      });
    });
  }
});
