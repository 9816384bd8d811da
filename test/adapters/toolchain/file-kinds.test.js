import assert from 'node:assert/strict';
import { familyOf, isTestFile } from '#dist/adapters/toolchain/file-kinds.js';

describe('a test file', () => {
  const isTest = (path) => isTestFile(path, { gates: { testFiles: ['cases/**'] } });

  it('is known by its folder, its name or the config, and is no document', () => {
    for (const path of ['test/a.js', 'src/a.spec.ts', 'a_test.go', 'cases/.a', 'test/in.md'])
      assert.equal(isTest(path), true, path);
    for (const path of [
      'src/latest.js',
      'test/README.md',
      'spec/a.md',
      'a/doc/test/b.rst',
      '.github/test/a',
    ])
      assert.equal(isTest(path), false, path);
  });

  it('stays in its family wherever the same runner finds it', () => {
    for (const [from, to] of [
      ['test/a.test.js', 'test/unit/b.test.js'],
      ['src/__tests__/a.js', 'lib/b.js'],
      ['tests/test_a.py', 'tests/test_b.py'],
      ['a_test.go', 'sub/my_b_test.go'],
      ['src/lib.rs', 'tests/a.rs'],
    ])
      assert.equal(familyOf(to), familyOf(from), to);
  });

  it('leaves its family where that runner would miss it', () => {
    for (const [from, ...places] of [
      [
        'test/a.test.js',
        'test/a.js',
        'test/a.spec.js',
        'test/a.test.ts',
        'e2e/a.test.js',
        'pkg/test/a.test.js',
        'test/.old/a.test.js',
      ],
      ['tests/test_a.py', 'tests/a.py', 'tests/old_test_a.py'],
      ['a_test.go', 'a.go', '_a_test.go', 'x/vendor/a_test.go', 'a_windows_test.go'],
      ['tests/a.rs', 'tests/old/a.rs', 'crate/tests/old/a.rs'],
    ])
      for (const to of places) assert.notEqual(familyOf(to), familyOf(from), to);
  });
});
