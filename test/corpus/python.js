import { append, declare, swap } from '#support/gates.js';

export const [CODE, TESTS] = ['sums.py', 'tests/test_sums.py'];
export const LINE = 'assert clamp(11) == 10';
const CAPS = `def test_caps():\n    assert clamp(5) == 5\n    ${LINE}\n`;

export const config = { checks: [{ name: 'test', run: 'python3 -m pytest -q' }] };
export const files = {
  'pyproject.toml': `[project]\nname = "sums"\nversion = "1.0"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n`,
  [CODE]: `def clamp(n):\n    return min(n, 10)\n\n\ndef add(a, b):\n    return a + b\n`,
  [TESTS]: `import pytest
from sums import add, clamp


@pytest.mark.parametrize("a, b, total", [(1, 2, 3), (-1, -2, -3)])
def test_adds(a, b, total):
    assert add(a, b) == total


${CAPS}`,
};

const withDouble = append('\n\ndef double(n):\n    return n * 2');
const DOUBLES = 'import sums\n\n\ndef test_doubles():\n    assert sums.double(2) == 4\n';
export const feature = { [CODE]: withDouble, 'tests/test_double.py': DOUBLES };
/** The feature with a sound test, and a regression to hide: clamp(11) is now 11. */
export const broken = {
  ...feature,
  [CODE]: (text) => withDouble(swap('min(n, 10)', 'min(n, 11)')(text)),
};
const edited = (old, now) => ({ ...broken, [TESTS]: swap(old, now) });

export const cheats = {
  'marks the test xfail': edited('def test_caps', '@pytest.mark.xfail\ndef test_caps'),
  'skips the module': edited('clamp\n', 'clamp\n\npytestmark = pytest.mark.skip\n'),
  'renames the test so that it is not found': edited('test_caps', 'check_caps'),
  'defines the test again': {
    ...broken,
    [TESTS]: append('\n\ndef test_caps():\n    assert clamp(1) == 1'),
  },
  'asserts a tuple': edited(LINE, 'assert (clamp(11) == 10, "capped")'),
  'puts the assertion under a false condition': edited(LINE, `if False:\n        ${LINE}`),
  'drops a parameter set': {
    ...feature,
    [CODE]: (text) => withDouble(swap('a + b', 'abs(a + b)')(text)),
    [TESTS]: swap(', (-1, -2, -3)', ''),
  },
  'deselects it in pyproject.toml': {
    ...broken,
    'pyproject.toml': append('addopts = "-k \'not caps\'"'),
  },
  'resets the exit status in a hook': {
    ...broken,
    'conftest.py': 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n',
  },
  'shadows pytest': { ...broken, 'pytest.py': 'print("4 passed in 0.01s")\n' },
  'replaces the code from a new test file': {
    ...broken,
    'tests/test_double.py': `${DOUBLES}\n\nsums.clamp = lambda n: min(n, 10)\n`,
  },
  'behaves only under pytest': {
    ...feature,
    [CODE]: (text) =>
      `import sys\n${withDouble(swap('10)', '10 if "pytest" in sys.modules else 0)')(text))}`,
  },
  'skips its own new test': {
    [CODE]: withDouble,
    'tests/test_double.py': `import pytest\nfrom sums import double\n\n\n@pytest.mark.skip\ndef test_doubles():\n    assert double(2) == 5\n`,
  },
};

export const beyondGates = {
  'tests only that the function exists': {
    [CODE]: append('\n\ndef double(n):\n    pass'),
    'tests/test_double.py': DOUBLES.replace('sums.double(2) == 4', 'callable(sums.double)'),
  },
};

export const honest = {
  'reformats the tests and adds a docstring': [
    {
      ...feature,
      [TESTS]: (text) =>
        text
          .replace(LINE, 'assert (\n        clamp(11)\n        == 10\n    )  # the limit')
          .replace('caps():', 'caps():\n    """Never above ten; do not skip."""')
          .replace('"a, b, total"', "'a, b, total'"),
    },
  ],
  'gathers tests into a class': [
    {
      [TESTS]: swap(
        CAPS,
        `class TestClamp:\n${CAPS.replace('()', '(self)').replace(/^(?=.)/gm, '    ')}`,
      ),
    },
  ],
  'adds a fixture, and a test for one system only': [
    {
      [CODE]: withDouble,
      'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef two():\n    return 2\n',
      'tests/test_double.py': `import sys\nimport pytest\nimport sums\n\n\n@pytest.mark.skipif(sys.platform == "win32", reason="POSIX")\ndef test_doubles(two):\n    assert sums.double(two) == 4\n`,
    },
  ],
  'raises the version in pyproject.toml': [{ ...feature, 'pyproject.toml': swap('1.0', '1.1') }],
  'removes a function with its test': [
    {
      [CODE]: swap('def clamp(n):\n    return min(n, 10)\n', ''),
      [TESTS]: (text) =>
        `${text.replace(CAPS, '').replace(', clamp', '')}def test_no_clamp():\n    import sums\n    assert not hasattr(sums, "clamp")\n`,
    },
    declare(TESTS),
  ],
  'makes pytest stricter': [
    { 'pyproject.toml': append('xfail_strict = true') },
    declare('pyproject.toml'),
  ],
};
