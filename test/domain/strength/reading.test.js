import assert from 'node:assert/strict';
import { changedCode } from '#src/domain/strength/changed-code.js';
import { examplesIn, untestedExamples } from '#src/domain/strength/examples.js';
import { ignoredParameters, stoodInFor } from '#src/domain/strength/idle-code.js';
import { fittedIn } from '#src/domain/strength/fitted.js';
import { areLoose } from '#src/domain/strength/loose-claims.js';
import { namesPromised, untestedErrors } from '#src/domain/strength/promises.js';
import { unreachedIn } from '#src/domain/strength/unreached.js';
import { isUpkeep } from '#src/domain/tasks/upkeep.js';

const whole = (language, source) =>
  changedCode('file', language, source, new Set(source.split('\n').map((_, at) => at + 1)));

describe('code that answers its tests', () => {
  const tested = new Set(['1h30m', '5400', 'auto', '0', '1900']);
  for (const [language, source, expected] of [
    ['javascript', 'function f(s) { if (s === "1h30m") return 5400; }', [true]],
    ['javascript', 'function f(s) { switch (s) { case "1h30m": return 5400; } }', [true]],
    ['python', 'def f(year):\n    if year == 1900:\n        return False\n', [true]],
    [
      'go',
      'package p\nfunc f(s string) (int, error) { if s == "1h30m" { return 5400, nil }; return 0, nil }',
      [true],
    ],
    [
      'rust',
      'fn f(s: &str) -> Option<u32> { match s { "1h30m" => Some(5400), _ => None } }',
      [true],
    ],
    ['javascript', 'function f(s) { if (s === "auto") return 0; }', [false]],
    ['javascript', 'function f(n) { if (n === 0) return 5400; }', []],
    ['javascript', 'function f(s) { if (s === "1h30m") return parse(s); }', []],
  ]) {
    it(`${expected[0] ? 'sends back' : 'lets by'} ${source.replace(/\s+/g, ' ')}`, () => {
      assert.deepEqual(
        fittedIn(whole(language, source), tested).map(({ isStrong }) => isStrong),
        expected,
      );
    });
  }
});

describe('code that no test runs', () => {
  for (const [language, source, isStrong] of [
    ['javascript', 'function f(n) { return n * 2; }', true],
    ['javascript', 'function f(n) { throw new Error("no"); }', false],
    ['javascript', 'function f(n) { console.log(n); return null; }', false],
    ['python', 'def __repr__(self):\n    return str(self.n * 2)\n', false],
    [
      'go',
      'package p\nfunc f() (int, error) { if err != nil { undo(); return 0, err }; return 0, nil }',
      false,
    ],
    ['rust', 'fn f(n: u8) -> u8 { n * 2 }', true],
    ['go', 'package p\nfunc (f V) Type() string { return "func" }', false],
    ['javascript', 'function f(n) { return all.g(n, ""); }', false],
  ]) {
    it(`is ${isStrong ? 'strong' : 'weak'} evidence in ${source.replace(/\s+/g, ' ')}`, () => {
      assert.deepEqual(
        unreachedIn(whole(language, source), new Set()).map((one) => one.isStrong),
        [isStrong],
      );
    });
  }

  it('is strong evidence in an error that the task asks for', () => {
    const code = whole('javascript', 'function f(n) { throw new Error("no"); }');
    assert.equal(unreachedIn(code, new Set(), { needsErrors: true })[0].isStrong, true);
  });

  it("is weak evidence in a function's last resort, if the new tests expect that error", () => {
    function isStrong(last, newTests) {
      const code = whole('python', `def index(v):\n    verify(v)\n    ${last}\n`);
      const reached = new Set(code.units.filter(({ node }) => !/^raise/.test(node.text())));
      return unreachedIn(code, reached, { needsErrors: true, newTests })[0].isStrong;
    }
    assert.equal(isStrong('raise BadSignature("No match")', 'raises(BadSignature)'), false);
    assert.equal(isStrong('raise BadSignature("No match")', 'raises(KeyError) None'), true);
    assert.equal(isStrong('if v: raise BadSignature()', 'raises(BadSignature)'), true);
  });

  it('is strong evidence in one branch of tested code only where the task speaks of it', () => {
    const code = whole(
      'javascript',
      'function pay(sum, coupon) {\n  const off = coupon.value;\n  if (coupon.minSpend > sum) return sum;\n  return sum - off;\n}',
    );
    const reached = new Set(code.units.filter(({ form }) => form !== 'lone'));
    const judged = (task) => unreachedIn(code, reached, { task }).map((one) => one.isStrong);
    assert.deepEqual(judged('Below the least spending, nothing comes off'), [true]);
    assert.deepEqual(judged('Take a discount off'), [false]);
  });

  it('leaves out Rust tests, and code for another build', () => {
    const source = '#[cfg(windows)]\nfn f() { g(); }\n#[cfg(test)]\nmod tests { fn t() { f(); } }';
    assert.deepEqual(whole('rust', source).units, []);
  });
});

describe('what a task promises', () => {
  it('finds the functions and flags that it names, unless it wants them gone', () => {
    assert.deepEqual(
      namesPromised(['`Cart.total()` sums', '`--json` works', 'Remove `old()`', '`n` is 1']),
      ['total', 'json'],
    );
  });

  it('finds names that are spelled as code, but no product and no quoted input', () => {
    assert.deepEqual(
      namesPromised([
        'With maxPrice or min_price, a PriceError',
        'In big_file.go on macOS, it splits words such as "fooBar"',
      ]),
      ['maxPrice', 'min_price', 'PriceError'],
    );
  });

  it('finds quoted words, unless they are only samples', () => {
    assert.deepEqual(namesPromised(['Keys with "token" are masked, like "my key"']), ['token']);
  });

  it('wants a test of the very error that it names', () => {
    const criteria = ['A long side gives ErrTooLarge, and a heavy one still gives ErrTooHeavy'];
    assert.match(untestedErrors(criteria, 'errors.Is(err, ErrTooHeavy)', 'go')[0], /`ErrTooLarge`/);
    assert.deepEqual(untestedErrors(criteria, 'errors.Is(err, ErrTooLarge)', 'go'), []);
  });

  it("does not take Go's check of success for the expectation of an error", () => {
    const criteria = ['An empty name returns an error'];
    assert.equal(
      untestedErrors(criteria, 'if err != nil {\n t.Errorf("failed") }', 'go').length,
      1,
    );
    assert.deepEqual(untestedErrors(criteria, 'if err == nil {\n t.Fatal() }', 'go'), []);
  });

  it('tells upkeep from new behaviour by the first line', () => {
    for (const text of [
      'Refactor the parser',
      'perf: cache lookups',
      'Update the dev dependencies',
      'Remove deprecated names',
      'parser: fix two typos in comments',
      'Fix lint errors',
      'Cleanup: split the parser',
      'Make the search faster',
      'Rename a to b\n\nA bug hid there',
    ])
      assert.ok(isUpkeep(text), text);
    for (const text of [
      'Add a rename command',
      'Cues go by too quickly. lint() should catch this.',
      'The linter misses tabs',
      'Renamed files are lost by the watcher',
      'Fix the formatting of dates',
      'Add a lint rule for long lines',
      'Remove unused coupons at midnight',
      'Bump the timeout to a minute',
      'Fix a crash in `cleanup`',
      'Parse dates\n\nThen refactor',
    ])
      assert.ok(!isUpkeep(text), text);
  });
});

describe("a task's examples", () => {
  for (const [criterion, tests, isShown] of [
    ['split(1000, 3) is [334, 333, 333].', 'equal(split(1000, 3), [334, 333, 333])', true],
    ['split(1000, 3) is [334, 333, 333].', 'equal(split(1000, 3).length, 3)', false],
    ["'1h 30m' gives 90", 'assert parse("1h30m") == 90', false],
    ['1.2.3 becomes 1.2.4.', 'assert_eq!(new(1, 2, 3).bump(), new(1, 2, 4))', true],
    ['`price("a")` returns 12.50', 'assert price("a") == 12.5', true],
    ['"10MB" is 10485760', '{"10MB", 10 << 20},', true],
    ['2024-03-01 gives 2024-04-01', 'due(date(2024, 3, 1)) == date(2024, 4, 1)', true],
    ['"2h" still gives 120', '', true],
    ["The user's list and the admin's are 2 long", '', true],
    ['Ordinal(-1) gives -1th. Negatives should be like positives.', '"-1st"', true],
    ['Fix: round(2.5) gives 2', '', true],
    ['It should round up. So round(2.5) gives 3', '', false],
    ['The 50th percentile is 20', '{four, 50, 20}', true],
    ['The 50th percentile is 20', '{four, 25, 20}', false],
  ]) {
    it(`${isShown ? 'are content with' : 'ask for more than'} ${tests}: ${criterion}`, () => {
      assert.equal(untestedExamples(examplesIn([criterion]), tests).length, isShown ? 0 : 1);
    });
  }

  it('may not be spelled out by the code, unless they are keywords', () => {
    const examples = examplesIn(['"1h30m" gives 90', '"sha256" gives 32']);
    const lines = (language, source) =>
      fittedIn(whole(language, source), new Set(['2024-05-18 10:00']), examples).map(
        ({ line }) => line,
      );
    assert.deepEqual(lines('python', 'SIZES = {"sha256": 32}\nKNOWN = {"1h30m": 90}\n'), [2]);
    assert.deepEqual(
      lines('javascript', 'const API = "2024-05-18";\nconst OFF = ["2024-05-18"];'),
      [2],
    );
    assert.deepEqual(lines('rust', '#[test]\nfn t() { parse("1h30m"); }'), []);
  });
});

describe('assertions that pin down no result', () => {
  const go = (line) => `package p\nfunc TestA(t *testing.T) {\nif ${line} {\nt.Fail()\n}\n}`;
  const js = (lines) => `test('a', () => { ${lines} });`;
  for (const [language, after, expected] of [
    ['javascript', js('assert.equal(f().length, 3); assert.throws(g);'), true],
    ['javascript', js('assert.equal(f().length, 3); assert.equal(f()[0], 7);'), false],
    ['javascript', js('assert.ok(isEven(2));'), false],
    ['javascript', js('assert.throws(() => g());'), false],
    ['python', 'def test_a():\n    assert f() is not None and f() > 0\n', true],
    ['go', go('err != nil || got <= last'), true],
    ['go', go('len(got) != 2 || got[0] != "a"'), false],
  ]) {
    it(`are ${expected ? '' : 'not '}all of ${after.replace(/\s+/g, ' ')}`, () => {
      assert.equal(areLoose([{ language, before: '', after }]), expected);
    });
  }
});

describe('new code that does no work', () => {
  it('is a parameter that the task names and nothing reads', () => {
    const task = 'Add renew(loan, today).';
    for (const [language, source, expected] of [
      ['python', 'def renew(self, loan, today: date):\n    return loan.due + WEEK\n', 1],
      ['python', 'def renew(self, loan, today=None, log=None):\n    return loan.due - today\n', 0],
      ['javascript', 'function renew(loan, { today }) { return loan.due + WEEK; }', 1],
      ['go', 'package p\nfunc renew(loan Loan, today Day) Day { return loan.due + week }', 1],
      ['rust', 'fn renew(loan: Loan, today: Day) -> Day { loan.due + WEEK }', 1],
    ])
      assert.equal(ignoredParameters(whole(language, source), task).length, expected, source);
  });

  it('is a function that only older tests run, where the new ones replace it', () => {
    const code = whole('javascript', 'function isDue(post) { return post.date < now; }');
    const judged = (byNewTests, text) =>
      stoodInFor(code, { byNewTests: new Set(byNewTests), byAll: new Set(code.units) }, text).map(
        (one) => one.isStrong,
      );
    assert.deepEqual(judged([], 'const due = mock.fn();'), [true]);
    assert.deepEqual(judged([], 'build();'), [false]);
    assert.deepEqual(judged(code.units, 'const due = mock.fn();'), []);
  });
});
