import assert from 'node:assert/strict';
import { complaintsIn, failingFiles } from '#src/domain/runners/failures.js';
import { readReport } from '#src/domain/runners/reports.js';
import { runOnce, testCommand } from '#src/domain/runners/test-command.js';

const allFiles = ['test/a.test.js', 'test/deep/b.test.js', 'other/c.test.js'];
const bare = (run) => run?.replace(/^export PATH=\S+ && /, '');
const only = (files, run, scripts = {}) =>
  bare(testCommand(run, new Map(Object.entries(scripts)), { files, allFiles })?.run);

describe('a check for some test files', () => {
  const A = ['test/a.test.js'];

  for (const [shape, scripts, expected] of [
    [
      'keeps the flags, and takes the place of the folder',
      { test: 'mocha --require test/setup.js test' },
      'mocha --require test/setup.js test/a.test.js',
    ],
    [
      'builds, and neither lints nor measures coverage',
      { pretest: 'eslint . && tsc', test: 'npm run unit', unit: 'c8 --100 ava', posttest: 'tsd' },
      'tsc && ava test/a.test.js',
    ],
    [
      'passes arguments and variables on',
      { test: 'TZ=UTC yarn unit -i', unit: 'jest' },
      'TZ=UTC jest -i --coverage=false test/a.test.js',
    ],
    [
      'follows run-s',
      { test: 'run-s test:*', 'test:lint': 'xo', 'test:unit': 'node --test' },
      'node --test test/a.test.js',
    ],
    ['is not made from a pipe', { test: 'tape test/*.js | faucet' }, undefined],
    ["is not made for a workspace's members", { test: 'npm test --workspaces' }, undefined],
  ])
    it(shape, () => assert.equal(only(A, 'npm test', scripts), expected));

  it('runs no file that the suite would not', () => {
    assert.equal(only(['other/c.test.js'], 'node --test test/'), '');
    assert.equal(only(['test/deep/b.test.js'], 'mocha'), '');
  });

  it('selects by package, target or class where a runner takes no files', () => {
    assert.equal(only(['pkg/a_test.go'], 'go test -race ./...'), 'go test -race ./pkg');
    assert.equal(
      only(['tests/api.rs'], 'cargo test --workspace'),
      'cargo test --workspace --test api',
    );
    assert.match(
      only(['src/test/java/SumTest.java'], './mvnw -B test'),
      /^.\/mvnw -B test -Dtest=SumTest /,
    );
  });
});

describe('a test script that watches', () => {
  const once = (test) =>
    bare(
      runOnce(
        'npm test',
        new Map([
          ['test', test],
          ['unit', 'mocha -w test'],
        ]),
      ),
    );

  it('is run once', () =>
    assert.deepEqual(['jest --watchAll -i', 'vitest watch', 'xo && npm run unit'].map(once), [
      'jest -i',
      'vitest',
      'xo && mocha test',
    ]));

  it("is told from jest's count of workers", () => assert.equal(once('jest -w 2'), undefined));
});

describe('a report', () => {
  it('of a run that broke off counts for nothing', () => {
    assert.equal(readReport('tap', 'ok 1 a\nnot ok 2 b\n'), undefined);
    assert.equal(readReport('tap', '1..3\nnot ok 1 a\nBail out!\n'), undefined);
    assert.equal(readReport('jest', '{"testResults":'), undefined);
    assert.equal(readReport('libtest', 'running 2 tests\ntest a ... FAILED\n'), undefined);
    assert.equal(readReport('go', '{"Action":"fail","Package":"shop"}'), undefined);
  });
});

describe('the output of a failed check', () => {
  it('points to the files that failed, and not to those that passed', () =>
    assert.deepEqual(
      failingFiles(
        'PASS test/a.test.js\nFAIL other/c.test.js\n at test/deep/b.test.js:3:1',
        allFiles,
      ),
      ['other/c.test.js'],
    ));

  it('has the same complaints after lines have moved', () =>
    assert.deepEqual(
      complaintsIn('a.ts(3,1): error TS2304: No x\nFound 1 error').map(({ name }) => name),
      complaintsIn('a.ts(14,1): error TS2304: No x\n').map(({ name }) => name),
    ));
});
