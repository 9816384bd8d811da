import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { toYaml } from '#dist/adapters/exports/state.js';

describe('exported YAML', () => {
  it('quotes what YAML 1.1 would misread, in a process that reads TAP reports too', async () => {
    await import('tap-parser');
    const values = ['2020-01-01T00:00:00.000Z', 'yes', '1:30'];
    assert.equal(toYaml(values), values.map((value) => `- "${value}"\n`).join(''));
    assert.deepEqual(parse(toYaml(values)), values);
  });
});
