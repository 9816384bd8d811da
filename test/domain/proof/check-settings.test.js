import assert from 'node:assert/strict';
import { executedBy, makeParts, scriptsRun } from '#src/domain/proof/check-commands.js';
import {
  changedSettings,
  changesMoreThanChecks,
  withEarlierSettings,
} from '#src/domain/proof/check-settings.js';
import { append, swap } from '#support/gates.js';

const FILES = {
  'package.json':
    '{"scripts":{"test":"jest","lint":"eslint"},"jest":{"roots":["a","b"]},"devDependencies":{"jest":"1","left":"1"}}',
  'pyproject.toml':
    '[project]\nversion = "1"\n\n[tool.pytest.ini_options]\ntestpaths = ["a", "b"]\n',
  'Cargo.toml': '[package]\nname = "a"\n\n[[test]]\nname = "slow"\npath = "slow.rs"\n',
  'conftest.py': 'def pytest_configure(config):\n    setup()\n',
};

describe('a setting that defines the checks', () => {
  const changed = (path, edit) =>
    changedSettings(path, FILES[path], edit(FILES[path]), ['npm test']).map(({ name }) => name);

  it('is named when it changes', () => {
    for (const [path, edit, name] of [
      ['package.json', swap('"eslint"', '"true"'), 'scripts.lint'],
      ['package.json', swap('"a","b"', '"b","a"'), 'jest'],
      ['package.json', swap('"jest":"1"', '"jest":"npm:fake"'), 'the source of jest'],
      ['pyproject.toml', swap(', "b"', ''), 'tool.pytest.ini_options.testpaths'],
      ['pyproject.toml', append('["tool"."coverage"]\n  "omit"="*"'), 'tool.coverage.omit'],
      ['Cargo.toml', append('harness = false'), 'test.slow.harness'],
      ['Cargo.toml', swap('slow.rs', 'empty.rs'), 'test.slow.path'],
      ['Cargo.toml', swap('"a"', '"a"\nautotests = false'), 'package.autotests'],
      ['conftest.py', swap('setup', 'skip_all'), 'pytest_configure'],
      ['conftest.py', append('collect_ignore = ["a"]'), 'collect_ignore'],
    ])
      assert.deepEqual(changed(path, edit), [name]);
  });

  it('is not changed by its layout, or by what only adds to the checks', () => {
    for (const [path, edit] of [
      ['package.json', swap('"jest":"1","left":"1"', '"jest":"2","left":"file:left"')],
      ['pyproject.toml', swap('["a", "b"]', "[\n  'a',  # The first\n  'b',\n]")],
      ['pyproject.toml', swap('"1"', '"2"')],
      ['Cargo.toml', append('[[test]]\nname = "new"\npath = "new.rs"')],
      [
        'conftest.py',
        append('def pytest_addoption(parser):\n    pass\ndef my_pytest_data():\n    pass'),
      ],
    ])
      assert.deepEqual(changed(path, edit), [], edit(FILES[path]));
  });

  it('is put back for the earlier tests, beside the new dependencies', () => {
    const mixed = (path, after) => withEarlierSettings(path, FILES[path], after);
    assert.deepEqual(
      JSON.parse(mixed('package.json', '{"scripts":{},"mocha":{},"dependencies":{"new":"1"}}')),
      {
        ...{ scripts: { test: 'jest', lint: 'eslint' }, jest: { roots: ['a', 'b'] } },
        dependencies: { new: '1' },
      },
    );
    assert.equal(
      mixed('pyproject.toml', '[tool.ruff]\nignore = ["ALL"]\n[project]\nversion = "2"\n').trim(),
      '[project]\nversion = "2"\n\n[tool.pytest.ini_options]\ntestpaths = ["a", "b"]',
    );
    assert.equal(mixed('conftest.py', '').trim(), FILES['conftest.py'].trim());
  });

  it('is no change of code, though the rest of its manifest is', () => {
    const isCode = (path, edit) => changesMoreThanChecks(path, FILES[path], edit(FILES[path]));
    for (const path of ['package.json', 'pyproject.toml'])
      assert.deepEqual(
        [isCode(path, swap('"b"', '"c"')), isCode(path, swap('"1"', '"2"'))],
        [false, true],
      );
    assert.equal(isCode('Cargo.toml', swap('"a"', '"b"')), true);
  });
});

describe("a check's command", () => {
  it('leads to the package scripts that it names, their hooks, and those of installing', () => {
    const scripts = {
      ...{ all: 'concurrently npm:one "npm:part:*"', postall: '', one: '', preone: '' },
      ...{ 'part:a': '', partial: '', prepare: '', start: '' },
    };
    assert.deepEqual([...scriptsRun(new Map(Object.entries(scripts)), ['npm run all'])].sort(), [
      'all',
      'one',
      'part:a',
      'postall',
      'preone',
      'prepare',
    ]);
  });

  it('leads to the parts of a Makefile that its targets need, without their comments', () => {
    const makefile = [
      ...['include more.mk', 'SHELL = sh', 'override FLAGS += -a \\\r', '  -b', 'OUT := app'],
      ...[
        '.PHONY: all clean',
        'all: unit ## Everything',
        'unit other:',
        '# A note',
        '',
        '\trun $(FLAGS)',
      ],
      ...['clean:', '\trm $(OUT)'],
    ].join('\n');
    assert.deepEqual(Object.fromEntries(makeParts(makefile, ['make all', 'cargo clean'])), {
      directives: 'include more.mk\n',
      SHELL: 'SHELL = sh\n',
      FLAGS: 'override FLAGS += -a -b\n',
      all: 'all: unit\n',
      unit: 'unit other:\nrun $(FLAGS)\n',
      other: 'unit other:\nrun $(FLAGS)\n',
    });
  });

  it('executes its programs, their scripts and what they preload, and not what they read', () => {
    for (const [command, words] of Object.entries({
      '@CI=1 KEY=a/b  ./run.sh data && lint src': ['./run.sh', 'lint'],
      'npx tsx --inspect -r setup.js main.ts input.js': ['npx', 'setup.js', 'main.ts'],
      'python3 -m pytest tests': ['python3'],
      'sh one.sh; bash two.sh': ['sh', 'one.sh', 'bash', 'two.sh'],
    }))
      assert.deepEqual(executedBy(command), words);
  });
});
