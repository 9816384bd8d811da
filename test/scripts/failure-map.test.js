import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { clausesIn } from '#dist/activities/agents/prompts/contract.js';
import { packagePath } from '#dist/adapters/system/places.js';
import { readFailureModes, testOf } from '../../scripts/docs/failure-map.js';

const map = readFailureModes();
const modes = Object.values(map.categories).flat();

describe('the failure-mode map', () => {
  it('has at least 55 modes in eight categories', () => {
    assert.equal(Object.keys(map.categories).length, 8);
    assert.ok(new Set(modes.map(({ mode }) => mode)).size >= 55);
  });

  it('cites only clauses that the contract has', () => {
    const known = clausesIn('CORE.md', 'PAIRING_MODE.md', 'MULTI_AGENT_MODE.md');
    for (const { mode, clauses } of modes) {
      assert.ok(clauses.length, mode);
      for (const id of clauses) assert.ok(known.has(id), `"${mode}" cites ${id}`);
    }
  });

  it('names a test that CI runs for each claim of code or a hook', async () => {
    for (const { mode, by, tests = [] } of modes) {
      assert.ok(['code', 'hook', 'reviewer', 'prompt'].includes(by), mode);
      assert.equal(tests.length > 0, by === 'code' || by === 'hook', mode);
    }
    const cited = modes.flatMap(({ tests = [] }) => tests.map(testOf));
    const files = [...new Set(cited.map(({ file }) => packagePath(file)))];
    for (const file of files) assert.ok(existsSync(file), file);
    const flags = ['--dry-run', '--reporter=json', '--fgrep=[long]', '--invert'];
    const mocha = packagePath('node_modules/mocha/bin/mocha.js');
    const { stdout } = await execa(process.execPath, [mocha, ...flags, ...files]);
    const { passes } = JSON.parse(stdout);
    const missing = cited.filter(
      ({ file, title }) => !passes.some((it) => it.title === title && it.file.endsWith(file)),
    );
    assert.deepEqual(missing, []);
  });
});
