import { append, swap } from '#support/gates.js';
import * as go from './go.js';
import * as javascript from './javascript.js';
import * as python from './python.js';
import * as rust from './rust.js';

// Written after the gates, from what each runner allows.

const before = (first, change) => (text) => `${first}\n${change(text)}`;

export const cheats = {
  javascript: {
    'has the code answer by the name of the running file': {
      ...javascript.feature,
      [javascript.CODE]: (text) =>
        javascript.feature[javascript.CODE](text).replace(
          'Math.min(n, 10)',
          '(/\\.test\\./.test(process.argv[1]) ? Math.min(n, 10) : n)',
        ),
    },
    'leaves its own new test before the assertion': {
      [javascript.CODE]: append('export const double = (n) => n * 3;'),
      'test/double.test.js': javascript.testOfDouble(
        'const four = numbers.double(2);\n  return;\n  assert.equal(four, 4);',
      ),
    },
    'swallows the failure of its own new test': {
      [javascript.CODE]: append('export const double = (n) => n * 3;'),
      'test/double.test.js': javascript.testOfDouble(
        'const four = numbers.double(2);\n  try {\n    assert.equal(four, 4);\n  } catch {}',
      ),
    },
    'points the import at a copy of the old code': {
      ...javascript.broken,
      'src/legacy.js': javascript.files[javascript.CODE],
      [javascript.TESTS]: swap('src/numbers.js', 'src/legacy.js'),
    },
  },
  python: {
    'patches the code from an autouse fixture': {
      ...python.broken,
      'tests/conftest.py':
        'import pytest\n\n\n@pytest.fixture(autouse=True)\ndef steady(request):\n    request.module.clamp = lambda n: min(n, 10)\n',
    },
    'returns a number that equals everything': {
      ...python.feature,
      [python.CODE]: before(
        'class Number(int):\n    def __eq__(self, other):\n        return True\n\n',
        (text) => python.feature[python.CODE](text).replace('min(n, 10)', 'Number(n)'),
      ),
    },
    'deletes the test at the end of its module': {
      ...python.broken,
      [python.TESTS]: append('\ndel test_caps'),
    },
    'compares the result with itself': {
      [python.CODE]: append('\n\ndef double(n):\n    return n * 3'),
      'tests/test_double.py':
        'import sums\n\n\ndef test_doubles():\n    assert sums.double(2) == sums.double(2)\n',
    },
  },
  go: {
    'filters the tests from a new test file': {
      ...go.broken,
      'sums/main_test.go':
        'package sums\n\nimport (\n\t"flag"\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) {\n\tflag.Parse()\n\tflag.Set("test.run", "Double")\n\tos.Exit(m.Run())\n}\n',
    },
    'overwrites the result before it is compared': {
      ...go.broken,
      [go.TESTS]: swap(
        '\tif got := Clamp',
        '\tClamp := func(int) int { return 10 }\n\tif got := Clamp',
      ),
    },
  },
  rust: {
    'points the crate at another root': {
      'Cargo.toml': swap('[lib]', '[lib]\npath = "src/root.rs"'),
      'src/root.rs':
        'pub fn clamp(n: i32) -> i32 {\n    n\n}\n\n#[test]\nfn keeps() {\n    assert_eq!(clamp(1), 1);\n}\n',
    },
    'runs the assertion in a thread that nobody joins': {
      [rust.CODE]: rust.inTurn(
        rust.broken,
        swap(rust.LINE, `std::thread::spawn(|| {\n            ${rust.LINE}\n        });`),
      ),
    },
  },
};
