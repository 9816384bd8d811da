import { isInside, type CommittedTree } from './committed-tree.js';
import { workspaceMembers, type Package } from './package.js';
import { entriesOf, stringsOf, tablesOf } from './toml.js';

export async function rustPackages(tree: CommittedTree): Promise<Package[]> {
  const folders = tree.packageFolders('Cargo.toml');
  const packages: Package[] = [];
  const workspaces: string[] = [];
  const members = new Set<string>();
  for (const folder of folders) {
    const isLocked = tree.has(folder, 'Cargo.lock');
    // A workspace also takes in, unlisted, the crates that its members depend on by path.
    if (members.has(folder) || (!isLocked && workspaces.some((root) => isInside(folder, root)))) {
      continue;
    }
    const workspace = tablesOf(await tree.read(folder, 'Cargo.toml')).get('workspace');
    if (workspace !== undefined) {
      workspaces.push(folder);
      const entries = entriesOf(workspace);
      const excluded = stringsOf(entries.get('exclude')).map((glob) => `!${glob}`);
      const globs = [...stringsOf(entries.get('members')), ...excluded];
      for (const member of workspaceMembers(folder, globs, folders)) members.add(member);
    }
    packages.push({
      ecosystem: 'rust',
      folder,
      // Without a lockfile, fetching would write one into the agent's worktree.
      setup: isLocked ? 'cargo fetch --locked' : undefined,
      checks: { test: { run: `cargo test --workspace${isLocked ? ' --locked' : ''}` } },
    });
  }
  return packages;
}
