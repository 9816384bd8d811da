import { join } from 'node:path';
import type { Git } from '../../../adapters/git/git.js';
import { entryAt, foldersAbove, foldersHolding } from '../../../adapters/system/paths.js';
import { hiddenFiles } from '../../../adapters/git/worktree-state.js';

async function editedInSecret(git: Git, incoming: Set<string>): Promise<string[]> {
  const edited = [];
  for (const path of (await hiddenFiles(git)).filter((file) => incoming.has(file))) {
    if (!(await entryAt(join(git.cwd, path)))?.isFile()) continue;
    const onDisk = await git.run(['hash-object', '--', path]);
    if (onDisk !== (await git.run(['rev-parse', `:0:${path}`]))) edited.push(path);
  }
  return edited;
}

/** Untracked or ignored files where a new file, or a folder above it, must go. */
async function inTheWay(git: Git, added: string[]): Promise<string[]> {
  const files = new Set(added);
  const found = [];
  for (const path of new Set([...added, ...foldersHolding(added)])) {
    const stats = await entryAt(join(git.cwd, path));
    if (!stats || (stats.isDirectory() && !files.has(path))) continue;
    found.push(...(await git.list(['ls-files', '-z', '--others', '--', `:(literal)${path}`])));
  }
  return found;
}

/** The user's uncommitted work that moving the checkout at `git` to `tree` would overwrite. */
export async function overlappingEdits(git: Git, tree: string): Promise<string[]> {
  const incoming = new Set(await git.changedFiles('HEAD', tree));
  const incomingFolders = foldersHolding([...incoming]);
  const overlaps = (path: string): boolean =>
    incomingFolders.has(path) || [path, ...foldersAbove(path)].some((it) => incoming.has(it));

  const fromIndex = ['diff-index', '--cached', '-z', '--name-only'];
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no'];
  const [changes, unlike, added] = await Promise.all([
    git.list([...status, '--ignore-submodules=all']),
    git.list([...fromIndex, tree, '--']).then((paths) => new Set(paths)),
    git.list([...fromIndex, '--diff-filter=D', tree, '--']),
  ]);
  const edited = changes
    // What is staged just as it will arrive loses nothing. An interrupted landing leaves that.
    .filter((change) => unlike.has(change.slice(3)))
    .map((change) => change.slice(3))
    .filter(overlaps);
  const blocking = await inTheWay(
    git,
    added.filter((path) => incoming.has(path)),
  );
  return [...new Set([...edited, ...blocking, ...(await editedInSecret(git, incoming))])].sort();
}
