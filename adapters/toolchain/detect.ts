import type { Check, SetupStep } from '../../domain/settings.js';
import type { Git } from '../git/git.js';
import { withCiChecks } from './ci-checks.js';
import { CommittedTree } from './committed-tree.js';
import { goPackages } from './go.js';
import { makePackages } from './make.js';
import { nodePackages } from './node.js';
import { otherPackages } from './others.js';
import { CHECK_KINDS, type CheckKind, type Package, type PackageCheck } from './package.js';
import { pythonPackages } from './python.js';
import { rustPackages } from './rust.js';
import { taskRunnerPackages } from './task-runners.js';

export interface Toolchain {
  setup: SetupStep[];
  checks: Check[];
}

interface Found extends PackageCheck {
  owner: Package;
  kind: CheckKind;
  /** One for each script that it runs. */
  ids: string[];
}

const ECOSYSTEMS = [
  nodePackages,
  pythonPackages,
  goPackages,
  rustPackages,
  otherPackages,
  makePackages,
  taskRunnerPackages,
];
/** Beside a package's own checks, these most often wrap them. */
const WRAPPERS = ['make', 'just', 'task'];
const MOST_REMEMBERED = 32;

const byTree = new Map<string, Package[]>();

export async function packagesAt(git: Git, commit: string): Promise<Package[]> {
  const id = await git.treeOf(commit);
  const known = byTree.get(id);
  if (known) return known;
  const tree = await CommittedTree.of(git, id);
  const found = (await Promise.all(ECOSYSTEMS.map((find) => find(tree)))).flat();
  const packages = await withCiChecks(tree, found);
  if (byTree.size >= MOST_REMEMBERED) byTree.clear();
  byTree.set(id, packages);
  return packages;
}

/** Names a package's set-up or check in every commit, however its command changes. Users see it. */
const idOf = ({ ecosystem, folder }: Package, kind: CheckKind | 'set-up', at = folder): string =>
  `${kind} (${ecosystem}${at && `, in ${at}`})`;

const turnOf = ({ kind, precedes }: Found): number =>
  CHECK_KINDS.indexOf(precedes ?? kind) - (precedes ? 0.5 : 0);

/** The checks of `packages`, less those that are passed over. */
function checksIn(packages: Package[], passedOver: string[]): Found[] {
  return CHECK_KINDS.flatMap((kind) =>
    packages.flatMap((owner) => {
      const check = owner.checks[kind];
      if (!check || passedOver.includes(idOf(owner, kind))) return [];
      const ids = (check.folders ?? [owner.folder])
        .map((folder) => idOf(owner, kind, folder))
        .filter((id) => !passedOver.includes(id));
      return ids.length ? { ...check, owner, kind, ids } : [];
    }),
  ).sort((a, b) => turnOf(a) - turnOf(b));
}

export const checkIds = (packages: Package[], passedOver: string[] = []): string[] =>
  checksIn(packages, passedOver).flatMap(({ ids }) => ids);

export const setupIds = (packages: Package[]): string[] =>
  packages.filter(({ setup }) => setup).map((one) => idOf(one, 'set-up'));

/** What need not run, since another check of these packages does the same. */
export function spareIds(packages: Package[]): string[] {
  return packages.flatMap((one, at) => {
    const before = packages.slice(0, at).filter(({ folder }) => !folder);
    const isWrapped = (kind: CheckKind): boolean =>
      WRAPPERS.includes(one.ecosystem) &&
      before.some(({ checks }) => checks[kind] ?? (kind === 'build' && checks.test));
    const isBuiltAnyway = (kind: CheckKind): boolean =>
      kind === 'build' && WRAPPERS.includes(one.ecosystem) && Boolean(one.checks.test);
    const kinds = CHECK_KINDS.filter(
      (kind) =>
        one.isCovered ?? (isWrapped(kind) || isBuiltAnyway(kind) || one.checks[kind]?.isInTests),
    );
    return [...kinds, ...(one.isCovered ? ['set-up' as const] : [])].map((kind) => idOf(one, kind));
  });
}

const stepIn = (cwd: string, run: string): SetupStep => (cwd ? { run, cwd } : { run });

const lacks = (steps: SetupStep[], { run, cwd }: SetupStep): boolean =>
  !steps.some((step) => step.run === run && step.cwd === cwd);

/** The ids of the checks that one of `given` runs by the very same command. */
export const idsRunBy = (given: Check[], packages: Package[]): string[] =>
  checksIn(packages, [])
    .filter(({ owner, run }) => !lacks(given, stepIn(owner.folder, run)))
    .flatMap(({ ids }) => ids);

/** `given`, followed by what `packages` need. */
export function withSetup(
  given: SetupStep[],
  packages: Package[],
  passedOver: string[],
): SetupStep[] {
  const installs = packages.flatMap((one) =>
    one.setup && !passedOver.includes(idOf(one, 'set-up')) ? stepIn(one.folder, one.setup) : [],
  );
  const tools = checksIn(packages, passedOver).flatMap(({ owner, setup }) =>
    setup ? stepIn(owner.folder, setup) : [],
  );
  return [...given, ...[...installs, ...tools].filter((step) => lacks(given, step))];
}

/**
 * `given`, followed by the other checks of `packages`. None gets `paths`: tests can read any file
 * of the repository, so no manifest shows that one is safe to skip.
 */
export function withChecks(given: Check[], packages: Package[], passedOver: string[]): Check[] {
  const found = checksIn(packages, passedOver).filter(({ owner, run }) =>
    lacks(given, stepIn(owner.folder, run)),
  );
  const checks = [...given];
  const isTaken = (name: string): boolean => checks.some((check) => check.name === name);
  for (const { owner, kind, run, precedes } of found) {
    const isAlone = found.filter((one) => one.kind === kind).length === 1 && !isTaken(kind);
    const title = `${kind} ${owner.folder.slice(-60)} ${owner.ecosystem}`.toLowerCase();
    const stem = isAlone ? kind : (title.match(/[a-z0-9]+/g) ?? []).join('-');
    let name = stem;
    for (let count = 2; isTaken(name); count++) name = `${stem}-${count}`;
    checks.push({ name, ...stepIn(owner.folder, run), ...(precedes && { prepares: true }) });
  }
  return checks;
}

/** How to set up and check the tree of `commit`, going by it alone. */
export async function detectToolchain(git: Git, commit: string): Promise<Toolchain> {
  const packages = await packagesAt(git, commit);
  const spare = spareIds(packages);
  return { setup: withSetup([], packages, spare), checks: withChecks([], packages, spare) };
}
