import type { CommittedTree } from './committed-tree.js';

export interface Manager {
  lockfiles: string[];
  install: string;
  installWithoutLockfile: string;
  run(script: string): string;
  /** Runs that script of every workspace member that has it. */
  runInMembers?(script: string): string;
  /** What must come before a script in the same command. */
  beforeRun?: string;
}

const runWith =
  (program: string) =>
  (script: string): string =>
    script === 'test' ? `${program} test` : `${program} run ${script}`;

const npm: Manager = {
  lockfiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  install: 'npm ci',
  installWithoutLockfile: 'npm install --no-package-lock',
  run: runWith('npm'),
  runInMembers: (script) => `${npm.run(script)} --workspaces --if-present`,
};

const pnpm: Manager = {
  lockfiles: ['pnpm-lock.yaml'],
  install: 'pnpm install --frozen-lockfile',
  installWithoutLockfile: 'pnpm install --no-lockfile',
  run: runWith('pnpm'),
  runInMembers: (script) => `pnpm --recursive run ${script}`,
};

const yarn: Manager = {
  lockfiles: ['yarn.lock'],
  install: 'yarn install --frozen-lockfile',
  installWithoutLockfile: 'yarn install --no-lockfile',
  run: runWith('yarn'),
};

// Yarn 2 and later keep their install in loose files, which are cleared between checks.
const modernYarn: Manager = {
  ...yarn,
  install: 'yarn install --immutable',
  beforeRun: 'yarn install --immutable',
};

const bun: Manager = {
  lockfiles: ['bun.lock', 'bun.lockb'],
  install: 'bun install --frozen-lockfile',
  installWithoutLockfile: 'bun install --no-save',
  run: (script) => `bun run ${script}`,
  runInMembers: (script) => `bun run --filter '*' ${script}`,
};

// npm is last: its lockfile is the one that people make by accident.
const MANAGERS = new Map(Object.entries({ pnpm, bun, yarn, npm }));

export const hasLockfile = (tree: CommittedTree, folder: string, manager?: Manager): boolean =>
  (manager ? [manager] : [...MANAGERS.values()]).some(({ lockfiles }) =>
    lockfiles.some((name) => tree.has(folder, name)),
  );

/** `declared` is the manifest's packageManager, such as `pnpm@9.1.0`. */
export async function managerOf(
  tree: CommittedTree,
  folder: string,
  declared = '',
): Promise<Manager> {
  const manager =
    MANAGERS.get(declared.split('@')[0] ?? '') ??
    [...MANAGERS.values()].find((candidate) => hasLockfile(tree, folder, candidate)) ??
    (tree.has(folder, 'pnpm-workspace.yaml') ? pnpm : npm);
  if (manager !== yarn) return manager;

  const isModern =
    /^yarn@(?!1\.)\d/.test(declared) || /^__metadata:/m.test(await tree.read(folder, 'yarn.lock'));
  if (!isModern) return yarn;
  // It cannot install without writing a lockfile.
  return hasLockfile(tree, folder, yarn) ? modernYarn : npm;
}
