import { cp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { listFolder } from '../system/files.js';
import { disarmSubmodules } from '../git/submodules/disarm.js';
import { type Git, pathInput } from '../git/git.js';
import { entryAt, foldersAbove, foldersHolding, namePaths, removePath } from '../system/paths.js';
import { declaredSubmodules } from '../git/submodules/gitmodules.js';
import { gitlinksIn, submoduleAt, workInSubmodule } from '../git/submodules/submodules.js';
import {
  type Checkout,
  clearLocks,
  repositoriesAmong,
  revealFiles,
} from '../git/worktree-state.js';

export interface TaskTree {
  path: string;
  branch: string;
  /** Exact untracked paths that set-up made or Liza copied. Folders end in `/`. */
  exclude: string[];
  /** Names, such as node_modules. A folder of that name with tracked files in it is no junk. */
  junkFolders: readonly string[];
}

/** The worktree's files sorted into work, what is left out, and what no commit can hold. */
export interface TreeChanges {
  /** Untracked files and folders that stay out of a commit. */
  leftOut: string[];
  /** Those that are checked out. */
  submodules: string[];
  obstacles: string[];
  /** Whether a file is among what set-up made, or in a dependency folder. */
  isLeftOut: (path: string) => boolean;
}

/** Makes the index usable and truthful, whatever was done to it. */
export async function mendIndex(checkout: Checkout, head: string): Promise<void> {
  const index = join(checkout.gitDir, 'index');
  await clearLocks(checkout);
  if (!(await entryAt(index)) || (await checkout.git.lookUp(['ls-files', '-u'])) === undefined) {
    await removePath(index);
    await checkout.git.run(['read-tree', head]);
  }
  await revealFiles(checkout);
}

/** The same checkout with a copy of its index, for looking without changing it. */
export async function withScratchIndex(checkout: Checkout): Promise<Checkout> {
  const copy = join(checkout.gitDir, 'liza-index');
  // By the index's age, git tells which files could have changed within the same second.
  await cp(join(checkout.gitDir, 'index'), copy, { preserveTimestamps: true });
  return { ...checkout, git: checkout.git.withIndex(copy) };
}

export async function unstage(git: Git, paths: string[]): Promise<void> {
  if (!paths.length) return;
  await git.run(['update-index', '--force-remove', '-z', '--stdin'], pathInput(paths));
}

async function newlyStaged(git: Git, parents: string[]): Promise<Set<string>> {
  const diff = ['diff-index', '--cached', '--name-only', '-z', '--diff-filter=A'];
  const [first, ...others] = await Promise.all(
    parents.map(async (parent) => new Set(await git.list([...diff, parent, '--']))),
  );
  return new Set([...(first ?? [])].filter((path) => others.every((added) => added.has(path))));
}

interface LeftOutRule {
  covers: (path: string) => boolean;
  /** Gives, for a path that is not work, the path or folder that makes it so. */
  causeOf: (path: string) => Promise<string | undefined>;
}

export function leftOutRule(tree: TaskTree, root: string, tracked: string[]): LeftOutRule {
  const trackedFolders = foldersHolding(tracked);
  const excluded = new Set(tree.exclude);
  const isJunk = (folder: string): boolean =>
    tree.junkFolders.includes(basename(folder)) && !trackedFolders.has(folder);
  const folderOf = (path: string): string | undefined =>
    foldersAbove(path).find((folder) => isJunk(folder) || excluded.has(`${folder}/`));
  return {
    covers: (path: string): boolean => excluded.has(path) || folderOf(path) !== undefined,
    async causeOf(path: string): Promise<string | undefined> {
      if (excluded.has(path)) return path;
      const isLinkedJunk = isJunk(path) && (await entryAt(join(root, path)))?.isSymbolicLink();
      return isLinkedJunk ? path : folderOf(path);
    },
  };
}

/** Also takes out of the index what a blanket `git add` put there and is not work. */
export async function survey(
  checkout: Checkout,
  tree: TaskTree,
  { parents, scope }: { parents: string[]; scope: 'checked-out' | 'all' },
): Promise<TreeChanges> {
  const { git, path: root } = checkout;
  const added = await newlyStaged(git, parents);
  const indexed = await git.list(['ls-files', '-z']);
  const committed = indexed.filter((path) => !added.has(path));
  const rule = leftOutRule(tree, root, committed);
  const strays = new Set<string>();
  for (const path of added) if (await rule.causeOf(path)) strays.add(path);

  const obstacles = [];
  const submodules = [];
  const gitlinks = (await gitlinksIn(git)).filter(({ path }) => !strays.has(path));
  await disarmSubmodules(git, gitlinks);
  const declared = gitlinks.length ? await declaredSubmodules(git) : undefined;
  for (const path of new Set(gitlinks.map((gitlink) => gitlink.path))) {
    if (declared?.has(path)) {
      const isJunk = (file: string): boolean => rule.covers(`${path}/${file}`);
      const work = await workInSubmodule(submoduleAt(checkout, path), scope, isJunk);
      if (work) obstacles.push(`The submodule ${namePaths([path])} has ${work}.`);
      else if ((await listFolder(join(root, path))).length) submodules.push(path);
    } else if ((await listFolder(join(root, path))).length) {
      // Unstaged, it shows below as what it is now: a nested repository, or plain files.
      strays.add(path);
    }
  }
  await unstage(git, [...strays]);

  const leftOut = new Set<string>();
  const nested = [];
  for (const path of await git.list(['ls-files', '--others', '--exclude-standard', '-z'])) {
    const cause = await rule.causeOf(path);
    if (cause) leftOut.add(cause);
    else if (path.endsWith('/')) nested.push(path.slice(0, -1));
  }
  const tracked = indexed.filter((path) => !strays.has(path));
  for (const path of [...nested, ...(await repositoriesAmong(root, tracked))]) {
    obstacles.push(`${namePaths([path])} is a nested git repository.`);
  }
  return { leftOut: [...leftOut, ...nested], submodules, obstacles, isLeftOut: rule.covers };
}

/** Stages the files as they are on disk, and returns their tree. */
export async function stageFiles(git: Git, { leftOut, submodules }: TreeChanges): Promise<string> {
  // A recent `git add` passes over a moved pin where .gitmodules says `ignore = all`.
  if (submodules.length) await git.run(['update-index', '-z', '--stdin'], pathInput(submodules));
  // Tracked files count even inside a folder that is left out.
  if (leftOut.length) await git.run(['add', '--update']);
  const add = ['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'];
  await git.run(add, pathInput(['.', ...leftOut.map((path) => `:(exclude,literal)${path}`)]));
  return git.run(['write-tree']);
}
