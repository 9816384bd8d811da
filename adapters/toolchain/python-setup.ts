import { shellWord } from '../../domain/engine/text.js';
import type { CommittedTree } from './committed-tree.js';
import { entriesOf, stringsOf, tablesOf } from './toml.js';

// Every command here fills the package's own .venv, whatever environment the user has active, and
// installs the package as editable, so that the tests import this checkout's code.

const PIP = '.venv/bin/python -m pip install';
const FOR_TESTS = /^(tests?|testing|dev)$/;
const REQUIREMENTS =
  /^(requirements([-_](tests?|testing|dev))?|(tests?|dev)[-_/]requirements|requirements\/(base|tests?|testing|dev))\.txt$/;

type Tables = Map<string, string>;

const declaresPytest = (value = ''): boolean =>
  stringsOf(value).some((requirement) => /^pytest(?![\w-])/.test(requirement));

/** The extras or groups in `table` that the tests need. `dev` can be large, so it comes second. */
function neededForTests(table: string | undefined): string[] {
  const entries = [...entriesOf(table)];
  const needed = entries.filter(([name, value]) => FOR_TESTS.test(name) || declaresPytest(value));
  const names = needed.map(([name]) => name);
  const forTestsAlone = names.filter((name) => /^test/.test(name));
  return forTestsAlone.length ? forTestsAlone : names.includes('dev') ? ['dev'] : names;
}

const extrasOf = (tables: Tables): string[] =>
  neededForTests(tables.get('project.optional-dependencies') ?? tables.get('tool.poetry.extras'));

const groupsOf = (tables: Tables): string[] => neededForTests(tables.get('dependency-groups'));

const flags = (flag: string, names: string[]): string =>
  names.map((name) => ` ${flag} ${name}`).join('');

function withUv(tables: Tables, needsPytest: boolean, rebuilds: boolean): string[] {
  const workspace = tables.has('tool.uv.workspace') ? ' --all-packages' : '';
  const groups = groupsOf(tables).filter((group) => group !== 'dev');
  const chosen = flags('--extra', extrasOf(tables)) + flags('--group', groups);
  return [
    `UV_PROJECT_ENVIRONMENT=.venv uv sync --locked${workspace}${chosen}${rebuilds ? ' --reinstall' : ''}`,
    // This keeps a version that the lockfile brought.
    ...(needsPytest ? ['uv pip install --python .venv pytest'] : []),
  ];
}

function withPoetry(tables: Tables, needsPytest: boolean): string[] {
  const groups = [...tables.keys()].flatMap(
    (table) => /^tool\.poetry\.group\.(tests?|testing|dev)$/.exec(table)?.[1] ?? [],
  );
  return [
    'env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_CREATE=true ' +
      'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction' +
      flags('--extras', extrasOf(tables)) +
      flags('--with', groups),
    ...(needsPytest ? [`${PIP} pytest`] : []),
  ];
}

export const isInstallable = (tree: CommittedTree, folder: string, tables: Tables): boolean =>
  tree.has(folder, 'setup.py') ||
  ['project', 'build-system', 'tool.poetry'].some((table) => tables.has(table));

/** An editable install follows changes to Python files only. The rest must be built again. */
export async function hasCompiledCode(tree: CommittedTree, folder: string): Promise<boolean> {
  const build = await Promise.all(
    ['pyproject.toml', 'setup.py'].map((name) => tree.read(folder, name)),
  );
  return /maturin|scikit.build|mesonpy|setuptools.rust|ext.modules/.test(build.join('\n'));
}

/** Extras that setup.cfg or setup.py declares. pip only warns of one that does not exist. */
async function legacyExtras(tree: CommittedTree, folder: string): Promise<string[]> {
  const script = (await tree.read(folder, 'setup.py')).split('extras_require')[1] ?? '';
  const settings = tablesOf(await tree.read(folder, 'setup.cfg'));
  const keys = [...script.matchAll(/["'](\w+)["']\s*:/g)].map(([, key]) => `${key} =`);
  return neededForTests([settings.get('options.extras_require'), ...keys].join('\n'));
}

async function withPip(
  tree: CommittedTree,
  folder: string,
  tables: Tables,
  needsPytest: boolean,
): Promise<string[]> {
  const requirements = tree.filesIn(folder).filter((path) => REQUIREMENTS.test(path));
  const extras = [...extrasOf(tables), ...(await legacyExtras(tree, folder))];
  const groups = groupsOf(tables);
  // One call each: a file of hashed requirements allows nothing beside it.
  const installs = [
    ...requirements.map((file) => `-r ${file}`),
    ...(groups.length ? ["'pip>=25.1'", flags('--group', groups).trim()] : []),
    ...(isInstallable(tree, folder, tables)
      ? [`-e ${shellWord(extras.length ? `.[${extras.join(',')}]` : '.')}`]
      : []),
    ...(needsPytest ? ['pytest'] : []),
  ];
  if (!installs.length) return [];
  return ['python3 -m venv --clear .venv', ...installs.map((what) => `${PIP} ${what}`)];
}

/** It keeps a version that the package's own set-up brought, and needs no such set-up. */
export const toolInstall = (tree: CommittedTree, folder: string, tool: string): string =>
  tree.has(folder, 'uv.lock')
    ? `uv pip install --python .venv ${tool}`
    : `(test -d .venv || python3 -m venv .venv) && ${PIP} ${tool}`;

/** Undefined when there is nothing to install. */
export async function pythonSetup(
  tree: CommittedTree,
  folder: string,
  needsPytest: boolean,
): Promise<string | undefined> {
  const tables = tablesOf(await tree.read(folder, 'pyproject.toml'));
  if (tree.has(folder, 'uv.lock')) {
    return withUv(tables, needsPytest, await hasCompiledCode(tree, folder)).join(' && ');
  }
  if (tree.has(folder, 'poetry.lock')) return withPoetry(tables, needsPytest).join(' && ');
  return (await withPip(tree, folder, tables, needsPytest)).join(' && ') || undefined;
}
