import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { stringify } from 'yaml';
import { scenario } from '#support/scenario.js';

const timestamp = '2030-05-01T09:00:00.5+02:00';

function board(reports) {
  const history = Array(4).fill({ time: timestamp, event: 'rejected' });
  const details = { count: 3, error_pattern: 'linker timeout' };
  return stringify({
    version: 1,
    tasks: [{ id: 'plan', type: 'planning', status: 'MERGED', history }],
    anomalies: reports.map((task) => ({
      timestamp,
      task,
      reporter: 'coder-1',
      type: 'retry_loop',
      details,
    })),
  });
}

describe('liza analyze', () => {
  it('reads an upstream board, in place or by name, and starts nothing', () =>
    scenario({}, async ({ ok, expect, repo, home }) => {
      const calm = { triggered: false, patterns: [] };
      assert.deepEqual(await ok('analyze'), calm);
      await repo.write({
        '.liza/state.yaml': board(['a', 'b', 'c']),
        'calm.yaml': board(['a', 'b']),
      });

      const { triggered, patterns } = await expect(3, 'analyze');
      assert.equal(triggered, true);
      assert.deepEqual(
        patterns.map((one) => [one.pattern, one.severity, one.response, one.tasks]),
        [['retry_cluster', 'ARCHITECTURE_FLAW', 'HALT', ['a', 'b', 'c']]],
      );
      assert.deepEqual(await ok('analyze', 'calm.yaml'), calm);
      assert.equal((await expect(1, 'analyze', 'gone.yaml')).code, 'not_found');
      assert.deepEqual(readdirSync(home), []);
    }));
});
