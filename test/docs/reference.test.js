import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { packagePath } from '#dist/adapters/system/places.js';
import { PAGES } from '../../scripts/docs/pages.js';

describe('the generated pages', () => {
  for (const [path, render] of Object.entries(PAGES)) {
    it(`include an up-to-date ${path}`, () => {
      const isCurrent = readFileSync(packagePath(path), 'utf8') === render();
      assert.ok(isCurrent, `${path} is stale. Run npm run docs, and commit what it writes.`);
    });
  }
});
