import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { readJson } from '#dist/adapters/system/files.js';
import { lizaHome, packagePath } from '#dist/adapters/system/places.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

describe('places', () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  it('makes LIZA_HOME absolute, also where no shell has expanded its ~', () => {
    const expected = {
      '': home.path('.liza'),
      '~/data': home.path('data'),
      'some/folder/': resolve('some/folder'),
      '~data': resolve('~data'),
    };
    for (const [value, path] of Object.entries(expected)) {
      process.env.LIZA_HOME = value;
      assert.equal(lizaHome(), path);
    }
  });

  it("finds the package's own files", async () => {
    assert.equal((await readJson(packagePath('package.json'))).name, 'liza');
  });
});
