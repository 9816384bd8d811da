// The real kimi, and real agents over ACP, each put through `liza providers test`.
import assert from 'node:assert/strict';
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { passesProviderTest } from '#support/agents/provider-test.js';
import { fencedIn, realCliEnvironment } from '#support/real-clis.js';
import { scenario } from '#support/scenario.js';
import { startScriptedModel } from '#support/agents/scripted-model.js';
import { ROOT } from '../../scripts/prepare.js';

/** `refusals` are pairs of an error of the model's and what Liza must then say. */
async function prove(name, { config = null, setUp, refusals }) {
  let error;
  const model = await startScriptedModel((turn) => (error ? { error } : passesProviderTest(turn)));
  await scenario({ config, env: fencedIn(model) }, async (world) => {
    await setUp(world, model);
    const { checks } = await world.ok('providers', 'test', name);
    assert.deepEqual(
      checks.map(({ result }) => result),
      ['passed', 'passed', 'passed', 'passed'],
    );
    for (const [refusal, words] of refusals) {
      error = refusal;
      assert.match((await world.expect(1, 'providers', 'test', name)).message, words);
    }
  }).finally(model.close);
}

describe('other real agents', function () {
  this.timeout(900_000);

  for (const command of [
    ['gemini', '--acp', '--skip-trust'],
    ['opencode', 'acp'],
  ]) {
    it(`${command[0]} works over ACP`, () =>
      prove('mine', {
        config: { agents: {}, providers: { mine: { command, format: 'acp' } } },
        async setUp({ home, env }, model) {
          const real = await realCliEnvironment({ home, model, clis: [command[0]] });
          Object.assign(env, real.env, { PATH: `${real.binDir}:${env.PATH}` });
        },
        refusals:
          command[0] === 'gemini' ? [[{ status: 401 }, /to log in, or mend its API key/]] : [],
      }));
  }

  it('kimi works, on Node 22 or later', async function () {
    if (parseInt(process.versions.node) < 22) this.skip();
    const folder = join(ROOT, 'test/clis/kimi');
    await prove('kimi', {
      async setUp({ bin, env }, model) {
        await symlink(join(folder, 'node_modules/.bin/kimi'), join(bin, 'kimi'));
        Object.assign(env, {
          KIMI_MODEL_NAME: 'kimi-k2',
          KIMI_MODEL_API_KEY: 'dummy',
          KIMI_MODEL_BASE_URL: `${model.url}/v1`,
          KIMI_DISABLE_TELEMETRY: '1',
          KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START: '0',
          KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: '1',
        });
      },
      refusals: [
        [{ status: 401 }, /to log in, or mend its API key/],
        [{ status: 429 }, /provider\.rate_limit/],
      ],
    });
  });
});
