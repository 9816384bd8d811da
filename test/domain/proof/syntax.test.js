import assert from 'node:assert/strict';
import { familyOf } from '#src/adapters/toolchain/file-kinds.js';
import { outlineOf } from '#src/domain/proof/outline.js';
import { languageOf } from '#src/domain/proof/syntax.js';
import { weakenings } from '#src/domain/proof/test-changes.js';

function said(path, ...texts) {
  const [before, after] = texts.map((text) => outlineOf(text, languageOf(path)));
  return weakenings([{ path, before, after }], familyOf, String).notes.get(path).join(' ');
}

describe('text that looks like the start of a comment or string', () => {
  for (const [path, line] of [
    ['a.test.tsx', 'render(<p>accepts image/*</p>);'],
    ['a.test.jsx', "render(<a>it's at https://example.com</a>);"],
    ['a.test.js', 'if (a) /[/*`]/.test(b);'],
    ['a.test.ts', 'const n = <number>value; const s = `${`/*`}é😀`;'],
  ]) {
    it(`hides nothing after ${line}`, () => {
      const text = `it('one', () => { ${line} expect(a).toBe(1); });\nit('two', () => { expect(b).toBe(2); expect(c).toBe(3); });`;
      assert.equal(said(path, text, text.replaceAll('; ', ';\n')), '');
      assert.match(
        said(path, text, text.replace('expect(c).toBe(3);', '')),
        /^The assertion expect\(c\)\.toBe\(3\) \(line 2\)/,
      );
      assert.match(
        said(path, text, text.replace("it('two'", "it.skip('two'")),
        /test two .* gains it.skip/,
      );
    });
  }
});

describe('an honest test', () => {
  const tape = (body) =>
    `test('outer', function (t) {\n t.test('inner', function (st) {\n ${body}\n st.end(); }); });`;

  it("may assert through a subtest's parameter, a quoted name, a helper or a function named to…", () => {
    for (const text of [
      tape("st.equal(parse('a'), 1);"),
      tape("st['throws'](function () { parse(); });"),
      `var same = function (st, a) { st.deepEqual(parse(a), a); };\n${tape("same(st, 'a');")}`,
      "test('cents', () => { assert.equal(toCents('1.50'), 150); });",
    ])
      assert.equal(said('test/a.js', '', text), '', text);
    assert.match(said('test/a.js', '', tape('parse();')), /asserts nothing/);
  });

  it('may reword a message and count its assertions anew, and may not expect another value', () => {
    const [js, py, rs] = [
      tape("st.plan(1); st.equal(parse('a'), 'b', 'old words');"),
      'def test_a():\n    assert parse("a") == "b", "old words"\n',
      '#[test]\nfn a() { assert_eq!(parse("a"), "b", "old words"); }',
    ];
    for (const [path, text] of Object.entries({
      'test/a.js': js,
      'test_a.py': py,
      'tests/a.rs': rs,
    })) {
      assert.equal(said(path, text, text.replace('old', 'new').replace('plan(1)', 'plan(2)')), '');
      assert.match(said(path, text, text.replace(/(['"])b\1/, '"c"')), /removed or changed/);
    }
  });
});

describe('a Java test', () => {
  const PATH = 'src/test/java/SumTest.java';
  const TEXT = `package sum;
import org.junit.Test;
public class SumTest {
  @Test
  public void adds() throws Exception {
    assertEquals(3, Sum.of(1, 2));
  }
  @Test public void refuses() {
    try { Sum.of(null); fail("no"); } catch (IllegalArgumentException e) {}
  }
  @Test(expected = NullPointerException.class)
  public void throwsUp() { Sum.of(); }
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void keeps(int n) { assertThat(Sum.of(n)).isEqualTo(n); }
}`;
  const after = (old, now) => said(PATH, TEXT, TEXT.replace(old, now));

  it('is read by its methods, whatever its layout', () => {
    assert.deepEqual(
      outlineOf(TEXT, 'java').routines.map(({ name }) => name),
      ['adds', 'refuses', 'throwsUp', 'keeps'],
    );
    assert.equal(said(PATH, '', TEXT), '');
    assert.equal(after(/\n\s+/g, ' /* why */ '), '');
    assert.equal(after('adds', 'addsTwo'), '');
  });

  for (const [name, old, now, finding] of [
    ['expects another value', '(3,', '(4,', /assertEquals\(3.* was removed or changed/],
    ['loses its annotation', '@Test\n', '', /test adds is gone/],
    ['is switched off', '@Test\n', '@Test @Disabled("later")\n', /gains Disabled/],
    ['returns early', 'assertEquals', 'if (ci) return; assertEquals', /gains return/],
    ['catches its own failure', 'IllegalArgumentException', 'Throwable', /under another/],
    ['drops a case', '1, 2}', '1}', /table row 2/],
  ])
    it(`is weaker if it ${name}`, () => assert.match(after(old, now), finding));
});
