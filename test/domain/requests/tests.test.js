import assert from 'node:assert/strict';
import { contestsIn, readTests } from '#src/domain/requests/tests.js';

const files = { 'test/a.js': 'one' };
const read = (fields, caller) => readTests(fields, { task: 'sum', ...caller });
const numbered = (count) => Array.from({ length: count }, (_, at) => `test/${at}.js`);

describe("a tester's submission", () => {
  it('holds its files and the test of each criterion', () => {
    assert.deepEqual(
      read({ files: { ...files, '.a/b..js': ' ' }, shows: ['2: b'] }, { criteria: 2 }),
      {
        command: 'submit-tests',
        files: { 'test/a.js': 'one\n', '.a/b..js': '\n' },
        criteria: [],
        shows: [{ criterion: 2, evidence: 'b' }],
        none: undefined,
      },
    );
    assert.throws(() => read({ files, shows: ['2: b'] }), /--shows .* from 1 to 1/);
  });

  it('has files, or a reason for none and then no files', () => {
    assert.deepEqual(read({ files, none: 'Only docs' }).files, {});
    for (const none of [{}, { files: {} }, { files: ['a'], none: ' ' }])
      assert.throws(() => read(none), /no new test file.*liza submit-tests sum --none/);
  });

  it('names no path that leaves the checkout or enters .git', () => {
    const paths = ['/a', '../a', 'a/../b', 'a/..', './a', 'a//b', 'a/', '', '.git/a', 'a/.GIT'];
    for (const path of [...paths, 'a\\b', 'a\nb'])
      assert.throws(() => read({ files: { [path]: 'one' } }), /is no path in your checkout/, path);
  });

  it('brings criteria only for a task that lacks them', () => {
    const fields = { files, criteria: ['It sums', 'It rounds'], shows: ['2: rounds'] };
    assert.deepEqual(read(fields, { lacksCriteria: true }).criteria, fields.criteria);
    assert.throws(() => read(fields), /The task has its criteria/);
  });

  it('has at most 20 files and 12 criteria', () => {
    const sized = (paths, criteria) =>
      read(
        {
          files: Object.fromEntries(numbered(paths).map((path) => [path, 'one'])),
          criteria: numbered(criteria),
        },
        { lacksCriteria: true },
      );
    assert.equal(Object.keys(sized(20, 12).files).length, 20);
    assert.throws(() => sized(21, 12), /21 new test files/);
    assert.throws(() => sized(20, 13), /13 criteria/);
  });
});

describe("a doer's contests", () => {
  const sorted = (...texts) => contestsIn(texts, { failedTests: 12 });

  it('are sorted into those of tests and those of findings', () => {
    assert.deepEqual(sorted('t01 =It is\nwrong', 'F1: See T2: it holds', 'T12)  So is this'), {
      tests: [
        { subject: 'T1', reason: 'It is\nwrong' },
        { subject: 'T12', reason: 'So is this' },
      ],
      rest: ['F1: See T2: it holds'],
    });
    assert.deepEqual(contestsIn(undefined, {}), { tests: undefined, rest: undefined });
  });

  it('name no test that has not failed', () => {
    for (const text of ['T0: Wrong', 'T13: Wrong'])
      assert.throws(() => sorted(text), /names no acceptance test that has failed/);
  });
});
