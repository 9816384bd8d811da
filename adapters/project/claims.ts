import { taskBranch } from '../../domain/engine/names.js';
import { listCopied, LOST, readCopied, removeCopied, writeCopied } from '../records/copies.js';
import { worktreeOf } from '../store/work-folder.js';
import { DEPENDENCY_FOLDERS } from '../toolchain/manifests.js';
import { retireWorktree, type TaskTree } from '../worktrees/task-work.js';
import { resetHome } from './checkout-home.js';
import type { Project } from './project.js';
import type { RepoContext } from './repo-context.js';

/** Says that a task's branch and worktree are Liza's own. Without one, Liza touches neither. */
export interface Claim {
  isSetUp: boolean;
  /** What set-up made. It is not the doer's work. */
  made: string[];
  envFiles: string[];
}

const CACHE_FOLDERS = [
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.aider.tags.cache.v4',
];

export const JUNK_FOLDERS = [...DEPENDENCY_FOLDERS, ...CACHE_FOLDERS];

/** For a worktree whose claim was lost. Every file in it counts as the doer's, so none is dropped. */
export const FOUND_CLAIM: Claim = { isSetUp: true, made: [], envFiles: [] };

const nameOf = (id: string): string => `claims/${id}.json`;

export function readClaim(project: Project, id: string): Promise<Claim | undefined> {
  const claim = readCopied<Claim>(project, nameOf(id));
  return Promise.resolve(claim === LOST ? { ...FOUND_CLAIM } : claim);
}

export const writeClaim = (project: Project, id: string, claim: Claim): Promise<void> =>
  writeCopied(project, nameOf(id), claim);

export const claimedIds = (project: Project): string[] =>
  listCopied(project, 'claims').flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? []);

export const treeOf = (project: Project, id: string, claim?: Claim): TaskTree => ({
  path: worktreeOf(project, id),
  branch: taskBranch(id),
  exclude: claim ? [...claim.made, ...claim.envFiles] : [],
  junkFolders: JUNK_FOLDERS,
});

/** Saves what is not merged under `ref`, then removes the worktree and its branch. */
export async function retireClaim(
  { project, git }: RepoContext,
  id: string,
  options: { ref: string; mergedInto?: string },
): Promise<{ ref?: string; keptWorktree?: string }> {
  const claim = await readClaim(project, id);
  // An earlier try may have finished and died before it could say so.
  if (!claim) return { ref: (await git.commitOf(options.ref)) && options.ref };
  const tree = treeOf(project, id, claim);
  const retired = await retireWorktree(git, tree, options);
  await resetHome(project, tree.path);
  if (!retired.keptWorktree) removeCopied(project, nameOf(id));
  return retired;
}
