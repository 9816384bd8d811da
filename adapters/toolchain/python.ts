import { posix } from 'node:path';
import { shellWord } from '../../domain/engine/text.js';
import { isInside, relativeTo, type CommittedTree } from './committed-tree.js';
import { type Package } from './package.js';
import { pythonCheckers } from './python-checkers.js';
import { hasCompiledCode, isInstallable, pythonSetup } from './python-setup.js';
import { tablesOf } from './toml.js';

const LOCKFILES = ['uv.lock', 'poetry.lock'];
const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt'];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;
const PYTEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const NOT_ITS_TESTS = /(^|\/)(\.[^/]*|node_modules|venv|vendor|third_party|fixtures|examples?)\//;
const MAX_FILES_READ = 20;

async function mentionsPytest(tree: CommittedTree, folder: string): Promise<boolean> {
  const files = tree.filesIn(folder);
  if (files.some((path) => /(^|\/)(conftest\.py|pytest\.ini)$/.test(path))) return true;
  const settings = files.filter((path) => /^([^/]*requirements.*\.txt|tox\.ini)$/.test(path));
  for (const name of [...MANIFESTS, ...settings]) {
    if (/\bpytest\b/.test(await tree.read(folder, name))) return true;
  }
  return false;
}

/**
 * unittest passes when it finds no test, so it is chosen only where it is sure to find them all.
 * Elsewhere pytest runs them.
 */
async function unittestArguments(
  tree: CommittedTree,
  folder: string,
  tests: string[],
): Promise<string | undefined> {
  const [home, ...others] = new Set(tests.map((path) => posix.dirname(path)));
  if (!home || others.length || tests.length > MAX_FILES_READ) return undefined;
  for (const path of tests) {
    const source = await tree.read(folder, path);
    const isPlain = /TestCase\b/.test(source) && !/\bpytest\b|^(async )?def test/m.test(source);
    if (!isPlain || !posix.basename(path).startsWith('test')) return undefined;
  }
  if (home === '.') return 'unittest discover';
  const isPackage = !home.includes('/') && tree.has(folder, `${home}/__init__.py`);
  return `unittest discover -s ${shellWord(`./${home}`)}${isPackage ? ' -t .' : ''}`;
}

/** What follows `python`. `nested` are the packages inside this one, which test themselves. */
async function runnerOf(
  tree: CommittedTree,
  folder: string,
  nested: string[],
): Promise<string | undefined> {
  const tests = tree
    .filesIn(folder)
    .filter((path) => TEST_FILE.test(path) && !NOT_ITS_TESTS.test(path))
    .filter((path) => !nested.some((inner) => isInside(path, inner)));
  if (!tests.length) return undefined;
  const usesPytest = await mentionsPytest(tree, folder);
  if (!usesPytest) {
    if (/django/i.test(await tree.read(folder, 'manage.py'))) return 'manage.py test --noinput';
    const unittest = await unittestArguments(tree, folder, tests);
    if (unittest) return `-m ${unittest}`;
    if (!tests.some((path) => PYTEST_FILE.test(path))) return undefined;
  }
  return ['-m pytest', ...nested.map((inner) => shellWord(`--ignore=${inner}`))].join(' ');
}

/** A lockfile marks a package. Without one, a manifest does, unless it is inside a package. */
async function foldersOf(tree: CommittedTree): Promise<string[]> {
  const locked = tree.packageFolders(...LOCKFILES);
  const folders: string[] = [];
  const owners: string[] = [];
  for (const folder of tree.packageFolders(...LOCKFILES, ...MANIFESTS)) {
    const isLocked = locked.includes(folder);
    if (!isLocked && owners.some((owner) => isInside(folder, owner))) continue;
    folders.push(folder);
    const tables = tablesOf(await tree.read(folder, 'pyproject.toml'));
    if (isLocked || isInstallable(tree, folder, tables)) owners.push(folder);
  }
  // A few scripts and their tests need no manifest.
  const isLoose = (path: string): boolean => {
    const [, module] = /^([^/]+)\/tests?\/.*\.py$/.exec(path) ?? [];
    const isInModule = module && !folders.length && tree.has(module, '__init__.py');
    return Boolean(isInModule) || /^(tests?\/.*|[^/]*)\.py$/.test(path);
  };
  const hasLooseTests = tree.filesIn('').some(isLoose);
  return hasLooseTests && !folders.includes('') ? ['', ...folders] : folders;
}

/** Whether code under src/ can be imported only if the path names it. */
async function needsSourcePath(tree: CommittedTree, folder: string): Promise<boolean> {
  const project = await tree.read(folder, 'pyproject.toml');
  const isBuilt = tree.has(folder, 'setup.py') || tablesOf(project).has('build-system');
  return (
    (!isBuilt || /^package(-mode)? *= *false/m.test(project)) &&
    !tree.has(folder, 'src/__init__.py') &&
    tree.filesIn(folder).some((path) => /^src\/.*\.py$/.test(path))
  );
}

async function testCommand(
  tree: CommittedTree,
  folder: string,
  runner: string,
  setup: string | undefined,
): Promise<string> {
  const path = (await needsSourcePath(tree, folder)) ? 'PYTHONPATH=src ' : '';
  if (!setup) return `${path}python3 ${runner}`;
  // Activated, so that a program which the tests start is this checkout's too.
  const test = `. .venv/bin/activate && ${path}python ${runner}`;
  // The checkers that were installed after the set-up must stay.
  const rebuild = setup.replace(' --clear ', ' ').replace(' --reinstall', '$& --inexact');
  return (await hasCompiledCode(tree, folder)) ? `${rebuild} && ${test}` : test;
}

export async function pythonPackages(tree: CommittedTree): Promise<Package[]> {
  const folders = await foldersOf(tree);
  const packages: Package[] = [];
  for (const folder of folders) {
    const nested = folders.filter((inner) => isInside(inner, folder));
    const runner = await runnerOf(
      tree,
      folder,
      nested.map((inner) => relativeTo(folder, inner)),
    );
    const checks = await pythonCheckers(tree, folder);
    const isLocked = LOCKFILES.some((name) => tree.has(folder, name));
    if (!runner && !isLocked && !Object.keys(checks).length) continue;

    const setup = await pythonSetup(tree, folder, runner?.startsWith('-m pytest') ?? false);
    if (runner) checks.test = { run: await testCommand(tree, folder, runner, setup) };
    packages.push({ ecosystem: 'python', folder, setup, checks });
  }
  return packages;
}
