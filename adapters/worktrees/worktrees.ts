import { join } from 'node:path';
import { gitError } from '../../domain/engine/errors.js';
import type { Git } from '../git/git.js';
import { layoutOf, worktreesUsing } from '../git/layout.js';
import { clearRefLock, rescue } from '../git/saved-refs.js';
import { populateSubmodules } from '../git/submodules/submodules.js';
import type { SubmoduleSource } from '../git/submodules/upstream.js';
import {
  discard,
  findWorktree,
  hasFiles,
  link,
  linkTarget,
  markStage,
  notOurs,
  register,
  unregister,
  withSite,
  type Worktree,
  type WorktreeSite,
} from '../git/worktree-registry.js';
import { clearLocks, forceCheckout, revealFiles } from '../git/worktree-state.js';
import { settleSite } from '../private-git-dir/collect.js';
import type { RepoContext } from '../project/repo-context.js';
import { checkoutsFolder } from '../store/work-folder.js';
import { listFolder } from '../system/files.js';
import { entryAt, makeFoldersWritable, removePath } from '../system/paths.js';

export const sourceAt = ({ root, gitDir, commonDir }: WorktreeSite): SubmoduleSource => ({
  root,
  gitDirs: [gitDir, commonDir],
});

export async function requireCommit(git: Git, revision: string): Promise<string> {
  const commit = await git.commitOf(revision);
  if (commit) return commit;
  throw gitError(
    `${git.cwd} has no commit ${revision}. Fetch it, or in a new repository make a first commit.`,
  );
}

/** Where `branch` is in use, apart from the site's own worktree. */
export async function otherUserOf(
  site: WorktreeSite,
  branch: string,
  own?: Worktree,
): Promise<string | undefined> {
  const users = await worktreesUsing(site.user, site, branch);
  return users.find(({ gitDir }) => gitDir !== own?.gitDir)?.folder;
}

export async function claimBranch(
  site: WorktreeSite,
  branch: string,
  own?: Worktree,
): Promise<void> {
  const folder = await otherUserOf(site, branch, own);
  if (folder) {
    throw gitError(
      `The branch ${branch} is checked out in ${folder}, and Liza needs it for ${site.path}. ` +
        'Switch that checkout to another branch, then try again.',
    );
  }
  await clearRefLock(site, `refs/heads/${branch}`);
}

/** Gives a folder that has files a new git directory, and changes none of them. */
export async function adopt(
  site: WorktreeSite,
  commit: string,
  branch?: string,
): Promise<Worktree> {
  const worktree = await register(site, commit, 'complete');
  await worktree.git.run(['read-tree', commit]);
  if (branch && !(await otherUserOf(site, branch))) {
    await worktree.git.run(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  }
  return worktree;
}

/** The site's finished worktree with its links mended, or undefined if it must be made (again). */
export async function openWorktree(
  site: WorktreeSite,
  { branch, commit }: { branch?: string; commit: string },
): Promise<Worktree | undefined> {
  const found = await findWorktree(site);
  if (!(await hasFiles(site)) || (found && found.stage !== 'complete')) return undefined;
  if (found) {
    await link(site, found);
    if (await found.git.lookUp(['rev-parse', '--git-dir'])) return found;
    await unregister(site, found);
  }
  const tip = branch && (await site.user.tipOf(branch));
  if (!found) {
    // A prune, above all after a move, leaves a folder whose `.git` file leads nowhere.
    const target = await linkTarget(site);
    const wasOurs = tip || target?.startsWith(join(site.commonDir, 'worktrees/'));
    if (!target || !wasOurs || (await entryAt(target))) throw notOurs(site);
  }
  return tip ? adopt(site, tip, branch) : adopt(site, commit);
}

async function makeWorktree(site: WorktreeSite, commit: string, branch?: string): Promise<void> {
  const remains = await findWorktree(site);
  const tip = branch && (await site.user.tipOf(branch));
  const start = tip || commit;
  if (branch) await claimBranch(site, branch, remains);
  if (branch && remains?.stage === 'complete') {
    const head = await site.user.pinnedTo(site.root, remains.gitDir).commitOf('HEAD');
    await rescue(site, branch, { commits: [head], heir: start });
  }
  if (remains) await discard(site, remains);

  const worktree = await register(site, start, 'making');
  try {
    await revealFiles(worktree);
    await worktree.git.run(['read-tree', '--reset', '-u', start]);
    await populateSubmodules(worktree, sourceAt(site));
    // The branch comes last, so that a failure leaves none behind.
    if (branch) {
      if (!tip) await site.user.run(['update-ref', `refs/heads/${branch}`, start, '']);
      await worktree.git.run(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
    }
    await markStage(site, worktree, 'complete');
  } catch (error) {
    await discard(site, worktree);
    throw error;
  }
}

/** A worktree on `branch`, which starts at `commit` if it is new; else detached at `commit`. */
export function ensureWorktree(
  git: Git,
  { path, branch, commit: revision }: { path: string; branch?: string; commit: string },
): Promise<void> {
  return withSite(git, path, async (site) => {
    const commit = await requireCommit(git, revision);
    // A set-up command may be at work here, and about to be adopted.
    await settleSite(site, { sparesRunning: true });
    const worktree = await openWorktree(site, { branch, commit });
    if (!worktree) return makeWorktree(site, commit, branch);
    if (!branch && (await worktree.git.commitOf('HEAD')) !== commit) {
      await clearLocks(worktree);
      await worktree.git.run(['checkout', '--quiet', '--detach', commit, '--']);
      await populateSubmodules(worktree, sourceAt(site));
    }
  });
}

/** A detached worktree with exactly `commit`'s files. */
export function resetCheckout(
  git: Git,
  { path, commit: revision }: { path: string; commit: string },
): Promise<void> {
  return withSite(git, path, async (site) => {
    const commit = await requireCommit(git, revision);
    const dotGit = join(site.path, '.git');
    if ((await entryAt(dotGit))?.isDirectory() && (await findWorktree(site))) {
      await removePath(dotGit);
    }
    const worktree = await openWorktree(site, { commit });
    if (!worktree) return makeWorktree(site, commit);

    const reset = async (checkout: Worktree): Promise<void> => {
      await forceCheckout(checkout, commit);
      await populateSubmodules(checkout, sourceAt(site), true);
    };
    try {
      await reset(worktree);
    } catch {
      // Read-only folders or a damaged index. Any other cause fails again, and is reported.
      await makeFoldersWritable(site.path);
      await unregister(site, worktree);
      await reset(await adopt(site, commit));
    }
  });
}

/** Removes a worktree of Liza's with all that is in it. Its branch stays. */
export function removeWorktree(git: Git, path: string): Promise<void> {
  return withSite(git, path, async (site) => {
    const worktree = await findWorktree(site);
    if (worktree) await discard(site, worktree);
    else if (await hasFiles(site)) throw notOurs(site);
  });
}

/** The worktree that has `branch` checked out, or is rebasing or bisecting it. */
export async function checkedOutAt(git: Git, branch: string): Promise<string | undefined> {
  const [user] = await worktreesUsing(git, await layoutOf(git), branch);
  return user?.folder;
}

export async function removeReviewCheckouts({ project, git }: RepoContext): Promise<void> {
  for (const name of await listFolder(checkoutsFolder(project)))
    if (/^review-\d+$/.test(name)) await removeWorktree(git, join(checkoutsFolder(project), name));
}
