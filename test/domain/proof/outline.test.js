import assert from 'node:assert/strict';
import fc from 'fast-check';
import { outlineOf } from '#src/domain/proof/outline.js';
import { graft } from '#src/domain/proof/rust-tests.js';
import { flatten, statementsOf } from '#src/domain/proof/statements.js';
import { isOnlyCoverage, passCounts } from '#src/domain/proof/test-counts.js';

const LANGUAGES = ['javascript', 'python', 'go', 'rust'];
const keysOf = (source, language) =>
  outlineOf(source, language).claims.map(({ guards, key }) => `${guards} ${key}`);

describe('reading tests', () => {
  it('reads any text without throwing', () => {
    const pieces = [
      ...'()[]{}"\'`/\\#@:;,\n\t ',
      '/*',
      '"""',
      'r#"',
      '=>',
      'if',
      'def test',
      'it(',
      'assert',
      'func ',
      '#[test]',
    ];
    const source = fc
      .array(fc.constantFrom(...pieces), { size: 'medium' })
      .map((all) => all.join(''));
    const reads = (text, language) => Array.isArray(outlineOf(text, language).claims);
    fc.assert(fc.property(source, fc.constantFrom(...LANGUAGES), reads), { seed: 4, numRuns: 500 });
    for (const language of LANGUAGES) assert.ok(reads('('.repeat(20_000), language));
  });

  it('comes to the end of an unclosed template and of a very long table', () => {
    assert.deepEqual(keysOf(`\`${'${a}'.repeat(60)}`, 'javascript'), []);
    assert.equal(keysOf(`var rows = []Row{${'{1, 2},\n'.repeat(20_000)}}`, 'go').length, 20_000);
  });

  it('takes no string, comment or regular expression for code', () => {
    const source =
      "it('a', () => {\n  const x = /[/']\\)/; // assert.ok(a)\n  run(`${'}'} assert.ok(b)`);\n  assert.ok(c);\n});";
    assert.deepEqual(keysOf(source, 'javascript'), ['test assert.ok(c)']);
  });

  it('ends a statement at a line break only where the language would', () => {
    const textsOf = (source, language) =>
      flatten(statementsOf(source, language)).map(({ text }) => text);
    for (const [language, source, texts] of [
      ['javascript', 'a =\n  b\n  .c()\nd()', ['a=b.c()', 'd()']],
      ['javascript', 'if (a)\n  b()\nif (c) d()\ne()', ['if a b()', 'if c d()', 'e()']],
      ['javascript', 'return\na++\nb', ['return', 'a++', 'b']],
      ['javascript', 'function a(): B<C> {\n  d({ e })\n}', ['function a():B<C>{}', 'd({e})']],
      ['javascript', 'class A {\n  b() { c }\n}', ['class A{}', 'b(){}', 'c']],
      ['python', 'a: int = 1\nif b: c(); d()', ['a:int=1', 'if b{}', 'c()', 'd()']],
      [
        'python',
        'match a:\n    case 1:\n        b()\nc()',
        ['match a{}', 'case 1{}', 'b()', 'c()'],
      ],
      ['go', 'if a := b(); a {\n\tc(D{1})\n}; e()', ['if a:=b()a{}', 'c(D{1})', 'e()']],
      ['go', 'func a() interface{ B() } {\n\tc()\n}', ['func a()interface{B()}{}', 'c()']],
      [
        'rust',
        'fn a() -> B {\n  C { d }\n  .e()\n} fn f() {}',
        ['fn a()->B{}', 'C{d}.e()', 'fn f(){}'],
      ],
    ])
      assert.deepEqual(textsOf(source, language), texts);
  });

  it('ends a statement after a type, with or without a semicolon', () => {
    const source = "it('a', () => {\n  type A = Infer<typeof a>;\n  expect(a).toBe(1);\n});";
    assert.deepEqual(
      keysOf(source.replaceAll(';', ''), 'javascript'),
      keysOf(source, 'javascript'),
    );
  });

  it('sees no change to an assertion in a new else, finally or table row', () => {
    const go = (rest) => `func TestA(t *testing.T) {\n\tif a != 1 {\n\t\tt.Fail()\n\t}${rest}\n}`;
    assert.deepEqual(keysOf(go(' else {\n\t\tlog()\n\t}'), 'go'), keysOf(go(''), 'go'));
    const python = 'def test_a():\n    try:\n        assert a\n    finally:\n        close()\n';
    assert.deepEqual(keysOf(python, 'python'), keysOf('def test_a():\n    assert a\n', 'python'));
    const loop = (rows) => keysOf(`for (const a of [${rows}]) {\n  assert.ok(a);\n}`, 'javascript');
    assert.deepEqual(
      loop('1, 2').filter((key) => !loop('1').includes(key)),
      [' 2'],
    );
  });

  it('tells loops apart by what they run over, and not by the names of their items', () => {
    const loop = (head) =>
      keysOf(`def test_a():\n    for ${head}:\n        assert ok()\n`, 'python');
    assert.deepEqual(loop('row in rows'), loop('one in rows'));
    assert.notDeepEqual(loop('row in rows'), loop('row in rows[:0]'));
  });

  it("grafts one version's Rust tests onto another's code", () => {
    const version = (n) =>
      `fn f<'a>() -> char { '}' } // ${n}\nconst N: u8 = ${n};\n/// Tests ${n}.\n#[cfg(test)]\nmod tests { const T: &str = r#"}"${n}"#; }\n`;
    const grafted = graft(version(1), version(2));
    assert.match(
      grafted,
      /N: u8 = 1;\s+\/\/\/ Tests 2\.\n#\[cfg\(test\)\]\nmod tests .*"2"#; \}\n$/,
    );
  });

  it('counts the tests that each runner says passed', () => {
    const summaries = [
      (n) => `# tests 9\n# pass ${n}`,
      (n) => `Test Suites: 1 passed, 1 total\nTests:       1 skipped, ${n} passed, 9 total`,
      (n) => ` Test Files  1 passed (1)\n      Tests  ${n} passed (9)`,
      (n) => `  ${n} passing (4ms)`,
      (n) => `===== ${n} passed, 1 skipped in 0.02s =====`,
      (n) => `Ran ${n} tests in 0.001s`,
      (n) => `test result: ok. ${n - 1} passed; 0 failed\ntest result: ok. 1 passed; 0 failed`,
      (n) => '--- PASS: TestA (0.00s)\n'.repeat(n),
    ];
    for (const summary of summaries) assert.deepEqual(passCounts(summary(3), summary(2)), [3, 2]);
    assert.deepEqual(passCounts('  3 passing', ''), [3, 0]);
    assert.equal(passCounts('ok  \texample.com/a\t0.1s', ''), undefined);
    const cut = 'test result: ok. 1 passed\n… (all of it is in a file)\n';
    assert.equal(passCounts('test result: ok. 3 passed', cut), undefined);
  });

  it('trusts only the last summary of a long output, and no count that a cache hides', () => {
    const cut = '  9 passing\n… (all of it is in a file)\n';
    assert.deepEqual(passCounts('  1 passing\n  3 passing', `${cut}  2 passing`), [3, 2]);
    for (const hidden of ['… (all of it is in a file)', 'test: cache hit'])
      assert.equal(passCounts('  3 passing', hidden), undefined);
    assert.deepEqual(passCounts('  3 passing', 'cached\n  2 passing'), [3, 2]);
  });

  it('puts a red run down to coverage only if no test failed', () => {
    const low = 'Coverage for lines (80%) does not meet the threshold';
    assert.deepEqual([low, `${low}\n1 failing`, 'Killed'].map(isOnlyCoverage), [
      true,
      false,
      false,
    ]);
  });
});
