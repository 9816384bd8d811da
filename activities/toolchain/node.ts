import { parseDocument } from 'yaml';
import { z } from 'zod';
import { shellWord } from '../../domain/text.js';
import { isInside, relativeTo, type CommittedTree } from './committed-tree.js';
import { isDependencyFolder } from './manifests.js';
import { hasLockfile, managerOf, type Manager } from './node-managers.js';
import { workspaceMembers, type Package } from './package.js';

const lenient = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> =>
  schema.optional().catch(undefined);

const dependencies = lenient(z.record(z.string(), z.unknown())).optional();
const Workspace = z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages);
const Manifest = z.object({
  packageManager: lenient(z.string()).optional(),
  scripts: lenient(z.object({ test: z.string() })).optional(),
  workspaces: lenient(z.union([z.array(z.string()), Workspace])).optional(),
  dependencies,
  devDependencies: dependencies,
  optionalDependencies: dependencies,
  peerDependencies: dependencies,
});
type Manifest = z.output<typeof Manifest>;

async function manifestOf(tree: CommittedTree, folder: string): Promise<Manifest> {
  const text = await tree.read(folder, 'package.json');
  try {
    return Manifest.parse(JSON.parse(text || '{}'));
  } catch {
    // A broken manifest must not switch the tests off: the package manager will name its fault.
    return { scripts: { test: 'unknown' } };
  }
}

/** `npm init` writes a script that only complains. */
const hasTests = ({ scripts }: Manifest): boolean =>
  Boolean(scripts?.test.trim()) && !/^echo\b[^&;|]*no tests? specified/i.test(scripts?.test ?? '');

const hasDependencies = (manifest: Manifest): boolean =>
  Object.keys({
    ...manifest.dependencies,
    ...manifest.devDependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  }).length > 0;

async function membersOf(tree: CommittedTree, root: string, manifest: Manifest): Promise<string[]> {
  const pnpmFile = parseDocument(await tree.read(root, 'pnpm-workspace.yaml'));
  const pnpmGlobs = pnpmFile.errors.length ? undefined : Workspace.safeParse(pnpmFile.toJS()).data;
  const folders = tree.foldersWith('package.json').filter((path) => !isDependencyFolder(path));
  return workspaceMembers(root, pnpmGlobs ?? manifest.workspaces ?? [], folders);
}

/** For a workspace whose root has no test script. */
async function memberTests(
  tree: CommittedTree,
  root: string,
  members: string[],
  manager: Manager,
): Promise<string | undefined> {
  const tested: string[] = [];
  let hasPlaceholder = false;
  for (const member of members) {
    const manifest = await manifestOf(tree, member);
    if (hasTests(manifest)) tested.push(`./${relativeTo(root, member)}`);
    else if (manifest.scripts) hasPlaceholder = true;
  }
  if (!tested.length) return undefined;
  if (manager.testMembers && !hasPlaceholder) return manager.testMembers;
  return tested.map((member) => `(cd ${shellWord(member)} && ${manager.test})`).join(' && ');
}

export async function nodePackages(tree: CommittedTree): Promise<Package[]> {
  const packages: Package[] = [];
  const inWorkspace = new Set<string>();
  for (const folder of tree.packageFolders('package.json', 'pnpm-workspace.yaml')) {
    if (inWorkspace.has(folder)) continue;
    const standsAlone = folder === '' || hasLockfile(tree, folder);
    if (!standsAlone && packages.some((outer) => outer.test && isInside(folder, outer.folder))) {
      continue;
    }
    const manifest = await manifestOf(tree, folder);
    const manager = await managerOf(tree, folder, manifest.packageManager);
    const members = await membersOf(tree, folder, manifest);
    for (const member of members) inWorkspace.add(member);

    const test = hasTests(manifest)
      ? manager.test
      : await memberTests(tree, folder, members, manager);
    if (!standsAlone && !test) continue;
    const install = hasLockfile(tree, folder, manager)
      ? manager.install
      : manager.installWithoutLockfile;
    packages.push({
      ecosystem: 'node',
      folder,
      // Tests get an install even with nothing to install yet: a task may add the first dependency.
      setup: test || hasDependencies(manifest) || members.length ? install : undefined,
      test: test && manager.beforeTest ? `${manager.beforeTest} && ${test}` : test,
    });
  }
  return packages;
}
