import assert from 'node:assert/strict';
import { failureExcerpt } from '#src/domain/runners/excerpt.js';

const many = (line) => Array.from({ length: 600 }, (_, n) => line(n)).join('\n');

describe("a failed command's excerpt", () => {
  for (const [runner, passing, failure] of [
    ['tape', (n) => `ok ${n} handles an error`, 'not ok 600 sums\n  ---\n  actual: 2\n  ...'],
    [
      'node',
      (n) => `# Subtest: a\nok ${n} - a\n  ---\n  duration_ms: 1\n  ...`,
      'not ok 3 - sums\n  ---\n  error: no\n  ...',
    ],
    ['mocha', (n) => `    ✔ fails politely ${n}`, '  1) sums:\n     AssertionError: 2 == 3'],
    [
      'go',
      (n) => `=== RUN   Test${n}\n--- PASS: Test${n} (0.00s)`,
      '    a_test.go:9: got 2\n--- FAIL: TestSum (0.00s)',
    ],
    ['cargo', (n) => `test errors::case_${n} ... ok`, 'test sums ... FAILED'],
    ['pytest', (n) => `test_a.py::test_${n} PASSED  [ 10%]`, 'test_a.py::test_sum FAILED  [ 50%]'],
  ]) {
    it(`has ${runner}'s failure and summary, and no test that passed`, () => {
      const output = [many(passing), failure, many(passing), '1 failed'].join('\n');
      assert.equal(failureExcerpt(output, 3000), `${failure}\n1 failed`);
    });
  }

  it("finds a failure amid other noise, and otherwise keeps a compiler's first error", () => {
    const noise = many((n) => `connecting, try ${n}`);
    const excerpt = failureExcerpt(
      [noise, 'not ok 1 sums', '  actual: 2', noise, 'end'].join('\n'),
      3000,
    );
    assert.match(excerpt, /^not ok 1 sums\n {2}actual: 2\n[^]*\nend$/);
    assert.ok(excerpt.length < 3010);
    assert.match(failureExcerpt(`a.ts(1,1): wrong\n${noise}`, 3000), /^a\.ts\(1,1\): wrong/);
  });
});
