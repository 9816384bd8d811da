import assert from 'node:assert/strict';
import { BUILT_IN_PROVIDERS, providerNamed } from '#dist/adapters/providers/index.js';

const mine = { command: ['node', '/agent.mjs'], format: 'text' };

describe('providerNamed', () => {
  it("finds a built-in provider, unless the user's own has its name", () => {
    for (const provider of BUILT_IN_PROVIDERS) {
      assert.equal(providerNamed(provider.name, { mine }), provider);
      assert.equal(providerNamed(provider.name, { [provider.name]: mine }).executable, 'node');
    }
  });

  it('names the nearest provider and the fix for an unknown one', () => {
    assert.throws(() => providerNamed('Mien', { mine }), {
      name: 'LizaError',
      code: 'provider',
      message:
        'There is no provider "Mien". Did you mean "mine"? ' +
        'To add one, give its command under "providers" in .liza/config.yaml.',
    });
    assert.throws(() => providerNamed('constructor', {}), { code: 'provider' });
  });

  it('launches a command as written, with the prompt on stdin', () => {
    const provider = providerNamed('mine', { mine });
    assert.deepEqual([provider.resumes, provider.showsTools], [false, false]);
    const request = { prompt: '$(text)', cwd: '/tree', mailbox: '/mail', path: '/bin', model: 'm' };
    assert.deepEqual(provider.launch({ ...request, roleType: 'doer', writablePaths: [] }), {
      command: ['node', '/agent.mjs'],
      stdin: '$(text)',
      env: { LIZA_MAILBOX: '/mail', LIZA_MODEL: 'm', PATH: '/bin', PWD: '/tree' },
    });
  });
});
