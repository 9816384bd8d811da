import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execa } from 'execa';
import { Git } from '#dist/adapters/git/git.js';
import { detectToolchain } from '#dist/adapters/toolchain/detect.js';
import { renderConfig } from '#dist/domain/input/config/template.js';
import { parseConfig } from '#dist/domain/input/config/config.js';
import { needs } from '#support/needs.js';
import { createRepository } from '#support/repository.js';
import { commandsFor, detectIn, under } from '#support/toolchain.js';

const node = { 'package.json': '{"scripts":{"test":"node test.js"}}', 'package-lock.json': '' };
const go = { 'go.mod': '', 'a.go': '' };
const crate = { 'Cargo.toml': '[package]' };

describe('detectToolchain', () => {
  for (const [shape, files, setup, checks] of [
    ['no toolchain', { 'README.md': '' }, [], []],
    ['Go', { ...go, 'go.sum': '', 'tools/go.mod': '' }, ['go mod download'], ['go test ./...']],
    ['vendored Go', { ...go, 'go.sum': '', 'vendor/modules.txt': '' }, [], ['go test ./...']],
    [
      'a Go workspace',
      { 'go.work': 'use .\nuse (\n\t./a // first\n)', ...go, ...under('a', go), ...under('b', go) },
      [],
      ['go test ./... ./a/...', 'b$ GOWORK=off go test ./...'],
    ],
    ['Rust with no lockfile', crate, [], ['cargo test --workspace']],
    [
      'a Cargo workspace',
      {
        'Cargo.toml': '[workspace]\nmembers = [\n"c/*",\n]',
        'Cargo.lock': '',
        ...under('c/a', { ...crate, 'Cargo.lock': '' }),
        ...under('b', crate),
      },
      ['cargo fetch --locked'],
      ['cargo test --workspace --locked'],
    ],
    [
      'Make',
      { Makefile: 'test := 1\n.PHONY: test\nall check: a\n\techo test: x\n' },
      [],
      ['make check'],
    ],
    [
      'a Makefile beside a package',
      { ...go, Makefile: 'test:\n\tgo test\n' },
      [],
      ['go test ./...'],
    ],
    [
      'a Makefile with no tests',
      { Makefile: 'all: app\n\napp: a.c\n\t$(CC) a.c\nlint: ; cppcheck .\ntest:\n\t@echo soon\n' },
      [],
      ['make lint', 'make all'],
    ],
    [
      'make targets that rewrite or deploy',
      { Makefile: 'F = black\nlint: fmt\nfmt:\n\t$(F) .\nall:\n\t$(MAKE) up\nup:\n\tscp a b:\n' },
      [],
      [],
    ],
    [
      "flake8's settings in pyproject.toml",
      { 'pyproject.toml': '[tool.flake8]\nmax-line-length = 90\n', 'src/a.py': '' },
      [
        '(test -d .venv || python3 -m venv .venv) && .venv/bin/python -m pip install flake8 flake8-pyproject',
      ],
      ['.venv/bin/python -m flake8 --extend-exclude .venv'],
    ],
    [
      'Python with a linter and a type checker, and no tests',
      {
        'pyproject.toml': '[tool.ruff.lint]\n',
        'mypy.ini': '[mypy]\nfiles = src\n',
        'src/a.py': '',
      },
      ['ruff', 'mypy'].map(
        (tool) =>
          `(test -d .venv || python3 -m venv .venv) && .venv/bin/python -m pip install ${tool}`,
      ),
      ['.venv/bin/python -m ruff check --no-fix', '.venv/bin/python -m mypy'],
    ],
    [
      'fixtures, examples and vendored code',
      Object.assign(
        {},
        ...['test/a', 'a/fixtures/b', 'Examples', 'vendor/a', 'node_modules/a', '.github'].map(
          (folder) => under(folder, { ...node, ...go, ...crate }),
        ),
      ),
      [],
      [],
    ],
  ]) {
    it(`handles ${shape}`, async () =>
      assert.deepEqual(await commandsFor(files), { setup, checks }));
  }

  it('gives each package of a monorepo a check of its own name, fit for the config', async () => {
    const found = await detectIn({
      ...under('web', { ...node, 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': 'packages: [ui]' }),
      ...under('web/ui', node),
      ...under('my api', go),
      ...under('my/api', go),
    });
    assert.deepEqual(found, {
      setup: [{ run: 'pnpm install --frozen-lockfile', cwd: 'web' }],
      checks: [
        { name: 'test-web-node', run: 'pnpm test', cwd: 'web' },
        { name: 'test-my-api-go', run: 'go test ./...', cwd: 'my api' },
        { name: 'test-my-api-go-2', run: 'go test ./...', cwd: 'my/api' },
      ],
    });
    const text = renderConfig({ baseBranch: 'main', integrationBranch: 'next', detected: found });
    const { setup, checks } = parseConfig(text.replace(/^# (?=[a-z_]+:| )/gm, ''), 'config.yaml');
    assert.deepEqual({ setup, checks }, found);
  });

  describe('in a checkout', () => {
    let repository;
    afterEach(async () => {
      await repository?.remove();
      repository = undefined;
    });

    it('reads the given commit alone, from any folder', async () => {
      repository = await createRepository({ files: { ...node, 'src/a.js': '' } });
      const first = await repository.git('rev-parse', 'HEAD');
      await repository.commit(go);
      await repository.write({ 'package.json': null, ...crate });
      assert.deepEqual(await detectToolchain(new Git(join(repository.root, 'src')), first), {
        setup: [{ run: 'npm ci' }],
        checks: [{ name: 'test', run: 'npm test' }],
      });
    });

    const unittest = (source) =>
      `import unittest, ${source}\nclass It(unittest.TestCase):\n` +
      `    def test_it(self): self.assertEqual(${source}.ANSWER, 1)\n`;

    for (const [tool, files, breakage] of [
      [
        'npm',
        {
          'package.json': '{"workspaces":["a b"]}',
          'a b/package.json': '{"name":"a","scripts":{"test":"node test.js"}}',
          'a b/test.js': '',
        },
        { 'a b/test.js': 'process.exit(1)' },
      ],
      [
        'python3',
        {
          'src/calc.py': 'ANSWER = 1',
          'tests/__init__.py': '',
          'tests/test_a.py': unittest('calc'),
        },
        { 'src/calc.py': 'ANSWER = 22' },
      ],
      [
        'make',
        { Makefile: 'test:\n\t@sh test/run.sh\n', 'test/run.sh': '' },
        { 'test/run.sh': 'exit 1' },
      ],
    ]) {
      it(`finds ${tool} commands that pass on sound code and fail on broken code`, async function () {
        needs(this, tool);
        repository = await createRepository({ files, name: 'my répo' });
        const { root } = repository;
        const env = { PATH: process.env.PATH, HOME: join(root, '..'), npm_config_offline: 'true' };
        const shell = ({ run }) => execa('sh', ['-c', run], { cwd: root, env, extendEnv: false });

        const { setup, checks } = await detectToolchain(new Git(root), 'HEAD');
        for (const step of [...setup, ...checks]) await shell(step);
        assert.doesNotMatch(await repository.git('status', '--short'), /lock/);
        await repository.write(breakage);
        await assert.rejects(shell(checks[0]), { failed: true });
      });
    }
  });
});
