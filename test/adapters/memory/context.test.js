import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '#dist/adapters/git/git.js';
import { readContext, writeContext } from '#dist/adapters/memory/context.js';
import { projectFacts } from '#dist/adapters/memory/project-facts.js';
import { createBoard } from '#support/prompts.js';

describe('the project context', () => {
  let board;
  afterEach(() => board.repo.remove());
  const facts = () => projectFacts(new Git(board.repo.root), 'HEAD', board.settings.config);

  it('tells the stack, commands and habits of what is committed', async () => {
    board = await createBoard({
      'package.json': JSON.stringify({
        description: 'Not a vue app',
        scripts: { test: 'vitest', lint: 'eslint .' },
        dependencies: { react: '19' },
        devDependencies: { vitest: '3', eslint: '9' },
      }),
      ...{ 'package-lock.json': '{}', '.prettierrc': '', 'CONTRIBUTING.md': '' },
      ...{ 'src/cart.tsx': '', 'src/cart.test.tsx': '' },
    });
    for (const n of [1, 2, 3]) await board.repo.git('commit', '--allow-empty', '-m', `fix: ${n}`);
    await board.repo.write({ 'go.mod': 'module uncommitted' });
    const { 'Set-up': setUp, ...rest } = await facts();
    assert.match(setUp, /^`npm ci/);
    assert.deepEqual(rest, {
      Stack: 'TypeScript, react',
      Checks: '`npm run lint`, `npm test`',
      'Other commands': 'package.json scripts lint',
      Layout: 'src/',
      Tests: 'beside the code, named *.test.tsx; vitest',
      Style: 'prettier, eslint',
      Commits: 'Conventional Commits',
      Guides: 'CONTRIBUTING.md',
    });
  });

  it("prefers the config's checks, and guesses no habit", async () => {
    const pyproject = '[project]\ndependencies = ["Flask>=3", "pytest"]\n# django\n[tool.ruff]\n';
    board = await createBoard({ 'pyproject.toml': pyproject, 'tests/test_app.py': '' });
    board.settings.config.checks = [{ run: 'make check' }];
    const { Stack, Checks, Tests, Style, Commits } = await facts();
    assert.deepEqual(
      [Stack, Checks, Tests, Style, Commits],
      ['Python, flask', '`make check`', 'in tests/, named test_*.py; pytest', 'ruff', undefined],
    );
  });

  it("keeps a person's part, and puts it first in the prompt's stable part", async () => {
    board = await createBoard({ 'a.txt': '' });
    const { project } = board;
    const file = join(project.root, '.liza/context.md');
    const edit = (change) => writeFileSync(file, change(readFileSync(file, 'utf8')));
    await board.repo.write({ '.liza/context.md': '# Project context  \nAbove\n' });
    await writeContext(project, { Stack: 'Go' });
    edit((text) => `\uFEFF${text}Below\n`.replaceAll('\n', '\r\n'));
    assert.equal(await writeContext(project, { Stack: 'Rust' }), true);
    assert.equal(await writeContext(project, { Stack: 'Rust' }), false);
    assert.equal(await readContext(project), 'Above\n\nBelow\n\n- Stack: Rust');
    const prompt = await board.reviewer(board.task('a', 'coding-pair'));
    assert.match(prompt, /# The project\n\nAbove[^]*Rust[^]*# Task a/);

    edit((text) => text.replace('<!-- liza:end -->', ''));
    await assert.rejects(writeContext(project, {}), /one liza:end line/);
    assert.match(readFileSync(file, 'utf8'), /Below/);
  });
});
