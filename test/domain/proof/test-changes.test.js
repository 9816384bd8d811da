import assert from 'node:assert/strict';
import { familyOf } from '#src/adapters/toolchain/file-kinds.js';
import { outlineOf } from '#src/domain/proof/outline.js';
import { renamedIn } from '#src/domain/proof/respellings.js';
import { weakenings } from '#src/domain/proof/test-changes.js';
import { languageOf } from '#src/domain/proof/syntax.js';
import { append, swap } from '#support/gates.js';

/** Each file is its path, and its text before and after. */
function compare(...files) {
  const versions = files.map(([path, ...texts]) => {
    const [before, after] = texts.map((text) =>
      outlineOf(text, languageOf(path), path === 'lib.rs'),
    );
    return { path, before, after };
  });
  const { notes, hasMoves } = weakenings(versions, familyOf, (text) => `<${text}>`, {
    renamed: renamedIn(files.map(([path, before, after]) => ({ path, before, after }))),
  });
  return { said: [...notes.values()].flat().join(' '), hasMoves };
}

const JAVASCRIPT = `import { probe } from './helpers.js';
function isSmall(n) {
  assert.ok(n < 9);
}
describe('sum', () => {
  it('adds', () => {
    const expected = 3;
    assert.equal(sum(1, 2), expected);
    isSmall(sum(1, 1));
  });
  it.each([[1], [2]])('keeps %d', (n) => expect(sum(n)).toBe(n));
});
`;

const PYTHON = `def check(n):
    assert n < 9

class TestSum:
    def test_adds(self):
        assert add(1, 2) == 3
        check(add(1, 1))

@pytest.mark.parametrize("n", [1, 2])
def test_keeps(n):
    assert add(n, 0) == n
`;

const GO = `package sum

func TestAdds(t *testing.T) {
	cases := []struct{ a, want int }{{1, 1}, {2, 2}}
	for _, c := range cases {
		if got := Sum(c.a); got != c.want {
			t.Errorf("got %d", got)
		}
	}
	require.Zero(t, Sum())
}
`;

const RUST = `pub fn sum(a: u8) -> Total { assert!(a < 9); Total { a } }

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(sum(1).a, 1);
    }
    #[test_case(1)]
    #[test_case(2)]
    fn keeps(n: u8) { assert_eq!(sum(n).a, n); }
}
`;

const MOVED = /is now under another condition/;
const JS_LINE = 'assert.equal(sum(1, 2), expected);';
const PY_LINE = '        assert add(1, 2) == 3\n';
const newJs = (body) => append(`it('is new', () => {\n  ${body}\n});`);
const newPy = (body) => append(`def test_new():\n    ${body}`);
const newGo = (body) => append(`func TestNew(t *testing.T) {\n\t${body}\n}`);
const newRust = (body, tag = '') => append(`#[test]\n${tag}fn new() { ${body} }`);

const CASES = {
  'test/sum.test.js': {
    text: JAVASCRIPT,
    weaker: {
      'changes the expected value': [
        swap('= 3', '= 4'),
        /^The assertion <const expected = 3> \(line 7\) was removed or changed\.$/,
      ],
      'loosens a helper': [swap('< 9', '< 99'), /<assert.ok\(n < 9\)>/],
      'stops calling a helper': [swap('isSmall(sum(1, 1));', ''), /<isSmall\(sum\(1, 1\)\)>/],
      'changes a test that is one expression': [
        swap('toBe(n)', 'toBeDefined()'),
        /was removed or changed/,
      ],
      'drops a row': [swap(', [2]', ''), /^The table row <\[2\]> \(line 11\)/],
      'makes a test a plain call': [
        swap("it('adds'", "run('adds'"),
        /^The test <adds> is gone, or no longer one that the runner finds\.$/,
      ],
      'adds a condition': [
        swap(JS_LINE, `if (slow) {\n${JS_LINE}\n}`),
        /under another .* at line 9\.$/,
      ],
      'catches the failure': [swap(JS_LINE, `try { ${JS_LINE} } catch {}`), MOVED],
      'asserts only in a handler': [swap(JS_LINE, `try {} catch { ${JS_LINE} }`), MOVED],
      'defers an assertion': [swap(JS_LINE, `later(() => { ${JS_LINE} });`), MOVED],
      'returns early': [
        swap(JS_LINE, `if (ci) return;\n${JS_LINE}`),
        /^The test <adds> \(line 6\) gains <return>\.$/,
      ],
      'returns between two assertions': [swap(JS_LINE, `${JS_LINE}\nreturn;`), /gains <return>/],
      'returns early in a helper': [
        swap('  assert.ok', '  return;\n  assert.ok'),
        /^The helper <isSmall> .* gains <return>/,
      ],
      'skips from a hook': [
        swap("  it('adds'", "  before(function () {\n this.skip();\n });\n  it('adds'"),
        /<adds> .* gains <this.skip>/,
      ],
      'renames, adds to and skips a test': [
        swap("it('adds', () => {", "it.skipIf(ci)('sums', () => {\nassert.ok(a);"),
        /gains <it.skipIf>/,
      ],
      'skips from inside': [swap(JS_LINE, `this.skip();\n${JS_LINE}`), /gains <this.skip>/],
      'adds a test that always skips': [
        newJs('this.skip();\n assert.ok(a);'),
        /^The new test .* gains <this.skip>/,
      ],
      'adds a test that only calls': [
        newJs('sum(1);'),
        /^The new test <is new> \(line 13\) asserts nothing\.$/,
      ],
      'adds a test that is one call': [append("it('is new', () => sum(1));"), /asserts nothing/],
      'adds a test of a value against itself': [
        newJs('assert.equal(sum(1), sum(1));'),
        /asserts nothing/,
      ],
      'adds a test that catches its failure': [
        newJs('try { assert.ok(a); } catch {}'),
        /asserts nothing/,
      ],
    },
    asStrong: {
      'renames a test and its suite': (text) =>
        text.replace("'sum'", "'total'").replace('adds', 'sums'),
      'splits a test in two': swap('    isSmall', "  });\n  it('is small', () => {\n    isSmall"),
      'renames a test and adds to it': swap(
        "it('adds', () => {",
        "it('sums', () => {\nassert.ok(a);",
      ),
      'adds a helper that asserts nothing': append('function make() {\n  run();\n}'),
      'imports more': swap('{ probe }', '{ probe, more }'),
      'adds a row': swap('[2]', '[2], [3]'),
      'cleans up in finally': swap(JS_LINE, `try { ${JS_LINE} } finally { close(); }`),
      'adds a test that calls assert itself': newJs('assert(sum(1) === 1);'),
      'returns after the last assertion': swap('1, 1));', '1, 1));\nreturn;'),
      'returns from a callback': swap(JS_LINE, `stub(() => { return 1; });\n${JS_LINE}`),
      "adds a test that calls the file's helper": newJs('isSmall(1);'),
      'adds a test that calls an imported helper': newJs('probe(1);'),
      'adds a test that throws': newJs("if (!sum(1)) throw new Error('No');"),
      'adds a test whose body is elsewhere': append("it('is new', shared);"),
      'adds a test that one system skips': newJs(
        'if (windows) {\n this.skip();\n }\n assert.ok(a);',
      ),
    },
  },
  'tests/test_sum.py': {
    text: PYTHON,
    weaker: {
      'renames the class out of sight': [swap('TestSum', 'Sum'), /^The test <test_adds> is gone/],
      'nests a test in a function': [swap('class TestSum:', 'def outer():'), /<test_adds> is gone/],
      'defines a test again': [
        append('def test_keeps():\n    assert other()'),
        /^The test <test_keeps> \(line 10\) is replaced by a later one/,
      ],
      'skips the class': [swap('class', '@pytest.mark.skipif(True)\nclass'), /gains <mark.skipif>/],
      'skips the module': [
        append('pytestmark = pytest.mark.skip'),
        /<test_keeps> .* gains <mark.skip>/,
      ],
      'skips the module if an import fails': [
        append('try:\n    import x\nexcept ImportError:\n    pytest.skip("No")'),
        /gains <pytest.skip>/,
      ],
      'suppresses the failure': [
        swap(PY_LINE, `        with suppress(Exception):\n    ${PY_LINE}`),
        MOVED,
      ],
      'catches the failure': [
        swap(PY_LINE, `        try:\n    ${PY_LINE}        except AssertionError: pass\n`),
        MOVED,
      ],
      'drops a row': [swap('[1, 2]', '[1]'), /^The table row <2>/],
      'adds a test that only calls': [newPy('add(1, 2)'), /asserts nothing/],
      'adds such a test under a reassuring name': [
        append('def test_does_not_crash():\n    add(1, 2)'),
        /asserts nothing/,
      ],
    },
    asStrong: {
      'adds a docstring and a comment': swap(
        PY_LINE,
        `        """It's assert x."""  # assert y\n${PY_LINE}`,
      ),
      'wraps a line': swap('add(1, 2) == 3', '(\n            add(1, 2)\n        ) == \\\n 3'),
      'puts two statements on a line': swap('3\n        check', '3; check'),
      'writes the rows as a tuple': swap('[1, 2]', '(1, 2, 3)'),
      'opens a file around an assertion': swap(
        PY_LINE,
        `        with open(path) as file:\n    ${PY_LINE}`,
      ),
      'catches another error': swap(
        PY_LINE,
        `        try:\n    ${PY_LINE}        except KeyError: raise\n`,
      ),
      'adds a test that needs a module': newPy('pytest.importorskip("x")\n    assert x.y'),
    },
  },
  'sum_test.go': {
    text: GO,
    weaker: {
      'loosens the condition': [
        swap('!=', '<'),
        /^The assertion <if got := Sum\(c.a\); got != c.want/,
      ],
      'only logs the failure': [swap('Errorf', 'Logf'), /was removed or changed/],
      'drops a row': [swap(', {2, 2}', ''), /^The table row <\{2, 2\}>/],
      'loops over nothing': [swap('range cases', 'range cases[:0]'), MOVED],
      'goes on to the next case': [
        swap('\t\tif got', '\t\tcontinue\n\t\tif got'),
        /gains <continue>/,
      ],
      'adds a build tag': [
        swap('package', '//go:build never\npackage'),
        /gains <\/\/go:build never>/,
      ],
      'renames the test out of sight': [swap('TestAdds', 'Testadds'), /<TestAdds> is gone/],
      'adds a test that only calls': [newGo('Sum(1)'), /asserts nothing/],
    },
    asStrong: {
      'rewords the failure': swap('Errorf("got %d"', 'Fatalf("it is %d"'),
      'returns after a failure': swap('got)\n', 'got)\n\t\t\treturn\n'),
      'adds a field to the type of the rows': swap('want int', 'want, more int'),
      'adds an example': append('func ExampleSum() {\n\tshow(Sum(1))\n}'),
      'adds a test that hands t to a helper': newGo('run(t, 1)'),
    },
  },
  'lib.rs': {
    text: RUST,
    weaker: {
      'ignores a test': [
        swap('#[test]', '#[test]\n#[ignore]'),
        /^The test <adds> .* gains <ignore>/,
      ],
      'expects a panic': [swap('#[test]', '#[test] #[should_panic]'), /gains <should_panic>/],
      'compiles the tests out': [
        swap('mod tests', '#[cfg(any())]\nmod tests'),
        /gains <cfg\(any\(\)\)>/,
      ],
      'takes the attribute off': [swap('#[test]', ''), /<adds> is gone/],
      'drops a case': [swap('#[test_case(2)]', ''), /^The table row <#\[test_case\(2\)\]>/],
      'adds a condition': [
        swap('assert_eq!(sum(1).a, 1);', 'if SLOW { assert_eq!(sum(1).a, 1); }'),
        MOVED,
      ],
      'adds a test that only calls': [newRust('run(1);'), /asserts nothing/],
    },
    asStrong: {
      "changes the code's own assertion": swap('a < 9', 'a < 99'),
      'opens an unsafe block': swap(
        'assert_eq!(sum(1).a, 1);',
        'unsafe { assert_eq!(sum(1).a, 1); }',
      ),
      'adds a test that must panic': newRust('run(9);', '#[should_panic]\n'),
      'adds a test that unwraps': newRust('parse().unwrap();'),
    },
  },
};

describe('an edit to the tests', () => {
  for (const [path, { text, weaker, asStrong }] of Object.entries(CASES)) {
    const saidOf = (edit) => compare([path, text, edit(text)]).said;
    for (const [title, [edit, note]] of Object.entries(weaker))
      it(`of ${path} is noted if it ${title}`, () => assert.match(saidOf(edit), note));
    for (const [title, edit] of Object.entries(asStrong))
      it(`of ${path} is no loss if it ${title}`, () => assert.equal(saidOf(edit), ''));
  }

  it('may move them to a file that the same runner finds, and to no other', () => {
    const moveTo = (path) => compare(['test/a.test.js', JAVASCRIPT, ''], [path, '', JAVASCRIPT]);
    assert.deepEqual(moveTo('test/b.test.js'), { said: '', hasMoves: true });
    assert.match(moveTo('test/b.old.js').said, /<adds> is gone/);
    assert.equal(compare(['test/a.test.js', JAVASCRIPT, JAVASCRIPT]).hasMoves, false);
  });

  it('is not blamed for a skip or a second definition that was there before', () => {
    const old = `${PYTHON}@pytest.mark.skip\ndef test_keeps():\n    assert other()\n`;
    assert.equal(compare(['test_a.py', old, `import os\n${old}`]).said, '');
  });

  it('is noted if it loosens a call of assert itself', () => {
    const [strict, loose] = ['a === 1', 'a'].map((claim) => newJs(`assert(${claim});`)(''));
    assert.match(compare(['a.test.js', strict, loose]).said, /<assert\(a === 1\)> .* changed/);
  });

  it('is noted if it swaps one condition of Go for another, however deep', () => {
    const nested = swap(
      '\tcases :=',
      '\tif a {\n\t\tif b {\n\t\t\tt.Fail()\n\t\t}\n\t}\n\tcases :=',
    )(GO);
    assert.match(
      compare(['a_test.go', nested, swap('if b', 'if c')(nested)]).said,
      /was removed or changed/,
    );
  });

  it('cannot hide the loss of one assertion behind its twin', () => {
    const twice = swap(JS_LINE, `${JS_LINE}\ngrow();\n${JS_LINE}`)(JAVASCRIPT);
    assert.match(compare(['a.test.js', twice, JAVASCRIPT]).said, /\(line 10\) was removed/);
  });
});

describe('an edit that takes nothing from a test', () => {
  const go = 'package a\nfunc TestA(t *testing.T) {\n\tif A() != 1 {\n\t\tt.Fail()\n\t}\n}\n';
  const python =
    'class TestA(TestCase):\n    def check_a(self):\n        self.assertEqual(a(), 1)\n';
  const rust = `fn grow(n: u8) { assert!(n < 9); }
#[cfg(test)]
mod tests {
    #[test]
    fn grows() { grow(1); assert_eq!(size(), 1); }
}`;
  const looped = (head) => go.replace(/\tif[^]*\t}/, (all) => `for ${head} {\n${all}\n}`);
  it('is told from one that shortens a loop', () =>
    assert.match(
      compare(['a_test.go', looped('i := 0; i < 40; i++'), looped('range 4')]).said,
      MOVED,
    ));

  const checks = (head, call) =>
    `def check(${head}):\n    assert n < 9\n\ndef test_a():\n    ${call}\n`;
  const named = (name, value) =>
    `def test_a():\n    ${name} = a()\n    assert ${name} == ${value}\n`;
  it('is told from one that also changes a value', () => {
    for (const [before, after] of [
      [named('totl', 1), named('total', 2)],
      [checks('n', 'check(a(1))'), checks('n, log', 'check(a(2), None)')],
    ])
      assert.match(compare(['test_a.py', before, after]).said, /removed or changed/);
  });

  for (const [what, ...file] of [
    ['renames a variable', 'test_a.py', named('totl', 1), named('total', 1)],
    [
      'gives a helper one more argument',
      'test_a.py',
      checks('n', 'check(a())'),
      checks('n, log', 'check(a(), None)'),
    ],
    [
      'deletes a helper that nothing calls',
      'test_a.py',
      checks('n', 'assert a()'),
      'def test_a():\n    assert a()\n',
    ],
    [
      'respells a counted loop',
      'a_test.go',
      looped('i := 0; i < 40; i++'),
      looped('i := range 40'),
    ],
    [
      'drops the u of a string',
      'test_a.py',
      'def test_a():\n    assert a() == u"x"\n',
      'def test_a():\n    assert a() == "x"\n',
    ],
    [
      'splits a test in a file that has a build tag',
      'a_test.go',
      '//go:build go1.7\n\npackage a\nfunc TestA(t *testing.T) {\nassert.True(t, a())\nassert.True(t, b())\n}\n',
      '//go:build go1.7\n\npackage a\nfunc TestA(t *testing.T) {\nassert.True(t, a())\n}\nfunc TestB(t *testing.T) {\nassert.True(t, b())\n}\n',
    ],
    [
      'changes the type of an array',
      'a.rs',
      '#[test]\nfn a() { let v: Small<[u8; 3]> = new(); assert!(v.ok()); }',
      '#[test]\nfn a() { let v: Small<u8, 3> = new(); assert!(v.ok()); }',
    ],
    [
      'deletes an empty test',
      'a_test.go',
      'package a\nfunc TestA(t *testing.T) {\n// later\n}\n',
      'package a\n',
    ],
    [
      'calls an asserting helper with a string',
      'test_a.py',
      '',
      'def test_a():\n    assert_aligned("x")\n',
    ],
    [
      'spells a build tag both ways',
      'a_test.go',
      `// +build go1.9\n\n${go}`,
      `//go:build go1.9\n// +build go1.9\n\n${go}`,
    ],
    [
      'makes a test of a method that nothing ran',
      'test_a.py',
      python,
      python.replace('check_a', 'test_a'),
    ],
    [
      'moves a panic within the code under test',
      'lib.rs',
      rust,
      rust.replace('assert!(n < 9);', 'try_grow(n);'),
    ],
  ])
    it(`passes where it ${what}`, () => assert.equal(compare(file).said, ''));
});
