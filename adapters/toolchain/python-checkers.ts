import type { CommittedTree } from './committed-tree.js';
import type { CheckKind, Package } from './package.js';
import { toolInstall } from './python-setup.js';
import { entriesOf, tablesOf } from './toml.js';

interface Checker {
  kind: CheckKind;
  tool: string;
  /** Files of its own. It also counts as used if a shared file has a table for it. */
  files: string[];
  flags(settings: Map<string, string>): string;
}

const SHARED = ['pyproject.toml', 'setup.cfg', 'tox.ini'];

const CHECKERS: Checker[] = [
  { kind: 'lint', tool: 'ruff', files: ['ruff.toml', '.ruff.toml'], flags: () => 'check --no-fix' },
  {
    kind: 'lint',
    tool: 'flake8',
    files: ['.flake8'],
    // The flag would replace the project's own list.
    flags: (settings) => {
      const key = settings.has('extend-exclude') ? 'exclude' : 'extend-exclude';
      return settings.has(key) ? '' : `--${key} .venv`;
    },
  },
  {
    kind: 'types',
    tool: 'mypy',
    files: ['mypy.ini', '.mypy.ini'],
    flags: (settings) => (['files', 'packages', 'modules'].some((k) => settings.has(k)) ? '' : '.'),
  },
];

/** The linter and the type checker that the package has settings for. */
export async function pythonCheckers(
  tree: CommittedTree,
  folder: string,
): Promise<Package['checks']> {
  const checks: Package['checks'] = {};
  for (const checker of CHECKERS) {
    const { kind, tool, files } = checker;
    const texts = await Promise.all([...files, ...SHARED].map((name) => tree.read(folder, name)));
    const tables = texts
      .flatMap((text) => [...tablesOf(text)])
      .filter(([name]) => name.replace(/^tool\./, '').split('.')[0] === tool);
    if (!tables.length && !files.some((name) => tree.has(folder, name))) continue;
    const flags = checker.flags(entriesOf(tables.map(([, text]) => text).join('\n')));
    // flake8 reads pyproject.toml only through a plugin.
    const plugin = tables.some(([name]) => name === 'tool.flake8') ? ' flake8-pyproject' : '';
    checks[kind] ??= {
      run: `.venv/bin/python -m ${tool} ${flags}`.trim(),
      setup: toolInstall(tree, folder, tool + plugin),
    };
  }
  return checks;
}
