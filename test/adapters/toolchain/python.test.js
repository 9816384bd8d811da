import assert from 'node:assert/strict';
import { commandsFor, under } from '#support/toolchain.js';

const PLAIN = 'def test_it():\n    assert 1\n';
const CASE = 'import unittest\nclass It(unittest.TestCase):\n    def test_it(self): pass\n';
const PYTEST = '. .venv/bin/activate && python -m pytest';
const project = (more = '') => ({
  'pyproject.toml': `[project]\r\nname = "a"\r\n${more}`,
  'tests/test_a.py': PLAIN,
});
const pip = (...installs) =>
  ['python3 -m venv --clear .venv', ...installs].join(' && .venv/bin/python -m pip install ');
const uv = (flags) =>
  `UV_PROJECT_ENVIRONMENT=.venv uv sync --locked${flags} && uv pip install --python .venv pytest`;

const EXTRAS = `[project.optional-dependencies]
gpu = ["torch"]
# tests = ["old"]
test = [
  "pytest>=8",
]
[dependency-groups]
dev = ["ruff"]
`;

describe('Python detection', () => {
  for (const [shape, files, setup, checks] of [
    ['uv', { ...project(EXTRAS), 'uv.lock': '' }, [uv(' --extra test')], [PYTEST]],
    [
      'extras under a dotted key',
      { ...project('optional-dependencies.tests = ["pytest"]'), 'uv.lock': '' },
      [uv(' --extra tests')],
      [PYTEST],
    ],
    [
      'a uv workspace',
      { ...project('[tool.uv.workspace]'), 'uv.lock': '', ...under('libs/b', project()) },
      [uv(' --all-packages')],
      [PYTEST],
    ],
    [
      'pip',
      project(EXTRAS),
      [pip("'pip>=25.1'", '--group dev', "-e '.[test]'", 'pytest')],
      [PYTEST],
    ],
    [
      'setup.py',
      { 'setup.py': 'setup(extras_require={"tests": ["x"]})', 'a_test.py': PLAIN },
      [pip("-e '.[tests]'", 'pytest')],
      [PYTEST],
    ],
    [
      'requirements files',
      { 'requirements.txt': '', 'requirements-docs.txt': '', 'src/a.py': '', 'test_a.py': PLAIN },
      [pip('-r requirements.txt', 'pytest')],
      ['. .venv/bin/activate && PYTHONPATH=src python -m pytest'],
    ],
    ['unittest', { 'tests/test_a.py': CASE }, [], ['python3 -m unittest discover -s ./tests']],
    [
      'tests in folders that unittest would miss',
      { 'tests/test_a.py': CASE, 'tests/deep/test_b.py': CASE },
      [pip('pytest')],
      [PYTEST],
    ],
    [
      'test functions that unittest would miss',
      { 'test_a.py': CASE + PLAIN },
      [pip('pytest')],
      [PYTEST],
    ],
    [
      'tests inside a module, with no manifest',
      { 'lib/__init__.py': '', 'lib/tests/test_a.py': PLAIN },
      [pip('pytest')],
      [PYTEST],
    ],
    ['tests in a folder that is no module', { 'scripts/tests/test_a.py': PLAIN }, [], []],
    [
      'Django',
      { 'requirements.txt': '', 'manage.py': 'import django', 'shop/tests.py': CASE },
      [pip('-r requirements.txt')],
      ['. .venv/bin/activate && python manage.py test --noinput'],
    ],
    [
      'a uv application, which is not installed',
      { ...project(), 'uv.lock': '', 'src/a.py': '' },
      [uv('')],
      ['. .venv/bin/activate && PYTHONPATH=src python -m pytest'],
    ],
    [
      'compiled code, which each check builds again',
      { ...project('[tool.maturin]'), 'uv.lock': '' },
      [uv(' --reinstall')],
      [`${uv(' --reinstall --inexact')} && ${PYTEST}`],
    ],
    [
      'compiled code with pip, whose check leaves the other tools installed',
      project('[tool.maturin]'),
      [pip('-e .', 'pytest')],
      [`${pip('-e .', 'pytest').replace(' --clear', '')} && ${PYTEST}`],
    ],
    ['no tests', { 'pyproject.toml': '[project]', 'test.py': 'print(1)' }, [], []],
    [
      'a locked package inside another',
      { ...project(), ...under('my api', { ...project(), 'uv.lock': '' }) },
      [pip('-e .', 'pytest'), `my api$ ${uv('')}`],
      [`${PYTEST} '--ignore=my api'`, `my api$ ${PYTEST}`],
    ],
  ]) {
    it(`handles ${shape}`, async () =>
      assert.deepEqual(await commandsFor(files), { setup, checks }));
  }

  it("keeps Poetry out of the user's own environments", async () => {
    const { setup, checks } = await commandsFor({ ...project(), 'poetry.lock': '' });
    assert.match(setup[0], /^env -u VIRTUAL_ENV -u CONDA_PREFIX .*CREATE=true .*IN_PROJECT=true /);
    assert.deepEqual(checks, [PYTEST]);
  });
});
