import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { enterThrowawayHome } from '#support/throwaway-home.js';
import { giteaBinary } from '../../scripts/gitea.js';

describe("the tests' Gitea", () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  it('is installed once, though two runs ask for it together', async () => {
    delete process.env.LIZA_TEST_GITEA_BIN;
    process.env.PATH = home.path('bin');
    await home.shellScript(
      'micromamba',
      'PATH=/usr/bin:/bin; echo >> "$HOME/calls"; mkdir -p "$5/bin"; echo whole > "$5/bin/gitea"',
    );
    const get = () => giteaBinary(home.path('cache'));
    for (const binary of await Promise.all([get(), get()]))
      assert.equal(readFileSync(binary, 'utf8'), 'whole\n');
    assert.equal(readFileSync(home.path('calls'), 'utf8'), '\n');
  });
});
