import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { notFoundError, validationError } from '../../domain/engine/errors.js';
import { type Git, pathInput } from '../git/git.js';
import { JUNK_FOLDERS } from '../project/claims.js';
import { foldersAbove, foldersHolding } from '../system/paths.js';

/** A branch or a checkout, as it is at this moment. */
export interface HandInSource {
  name: string;
  head: string;
  tree: string;
  /** Untracked repositories inside the checkout, which no commit can hold. */
  nested: string[];
}

const LIZAS_OWN = /^\.(liza|worktrees)\//;

export async function withSpareIndex<T>(
  git: Git,
  work: (spare: Git, file: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'liza-index-'));
  const file = join(folder, 'index');
  return work(git.withIndex(file), file).finally(() => rm(folder, { recursive: true }));
}

export async function readBranch(git: Git, name: string): Promise<HandInSource> {
  const head = (await git.tipOf(name)) ?? (await git.commitOf(`refs/remotes/${name}`));
  if (head) return { name, head, tree: await git.treeOf(head), nested: [] };
  const message = `There is no branch ${JSON.stringify(name)}. git branch --all lists them.`;
  throw notFoundError(message);
}

async function untrackedWork(git: Git): Promise<string[]> {
  const tracked = foldersHolding(await git.list(['ls-files', '-z']));
  const isJunk = (path: string): boolean =>
    JUNK_FOLDERS.includes(basename(path)) && !tracked.has(path);
  const paths = await git.list(['ls-files', '--others', '--exclude-standard', '-z']);
  return paths.filter(
    (path) => !LIZAS_OWN.test(path) && ![...foldersAbove(path), path].some(isJunk),
  );
}

/** Writes only objects: the checkout, its index and its branch stay as they are. */
export async function readCheckout(git: Git): Promise<HandInSource> {
  const head = await git.commitOf('HEAD');
  if (!head) throw validationError(`${git.cwd} has no commit yet. Make one first.`);
  if (await git.run(['ls-files', '--unmerged'])) {
    const message = `${git.cwd} has unresolved conflicts. Resolve them and git add the files first.`;
    throw validationError(message);
  }
  const name = (await git.currentBranch()) ?? git.cwd;
  const index = await git.run(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
  return withSpareIndex(git, async (spare, file) => {
    // By the index's age, git tells which files could have changed within the same second.
    if (existsSync(index)) await cp(index, file, { preserveTimestamps: true });
    else await spare.run(['read-tree', head]);
    await spare.run(['add', '--update']);
    const untracked = await untrackedWork(spare);
    const files = untracked.filter((path) => !path.endsWith('/'));
    await spare.run(['update-index', '--add', '--replace', '-z', '--stdin'], pathInput(files));
    const nested = untracked.filter((path) => path.endsWith('/'));
    return { name, head, tree: await spare.run(['write-tree']), nested };
  });
}
