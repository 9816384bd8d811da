import { gitError } from '../../domain/engine/errors.js';
import { borrowedFrom } from '../git/borrowed-work.js';
import { createCommit } from '../git/commits.js';
import type { Git } from '../git/git.js';
import { rescue } from '../git/saved-refs.js';
import {
  findWorktree,
  hasFiles,
  withSite,
  type Worktree,
  type WorktreeSite,
} from '../git/worktree-registry.js';
import { commitsSetAside, forgetOperations, mergeHeads } from '../git/worktree-state.js';
import { settleSite } from '../private-git-dir/collect.js';
import { mendIndex, stageFiles, survey, type TaskTree } from './staging.js';
import { adopt, claimBranch, openWorktree } from './worktrees.js';

export type CommittedWork = { commit: string } | { refused: string };

const HOW_TO_MEND =
  'A commit cannot hold that. Delete a nested repository, or remove its .git to submit its ' +
  'files. In a submodule, undo the changes, or commit and push them. Then submit again.';

export const FOLDER_GONE =
  'The worktree folder was deleted, and uncommitted work with it. Liza restores it from the ' +
  "task's branch: redo what is missing, then submit again.";

/** Undefined when the folder is gone. Otherwise it is the task's, even if git has forgotten it. */
export async function openTaskTree(
  site: WorktreeSite,
  branch: string,
): Promise<Worktree | undefined> {
  await settleSite(site);
  const tip = await site.user.tipOf(branch);
  if (tip && !(await findWorktree(site)) && (await hasFiles(site))) return adopt(site, tip, branch);
  return openWorktree(site, { branch, commit: tip ?? 'HEAD' });
}

/** The commit that the files grew from: HEAD, unless the doer began a history of its own. */
export async function startingPoint(
  git: Git,
  branch: string,
): Promise<{ head?: string; tip?: string; parent: string }> {
  const [head, tip] = await Promise.all([git.commitOf('HEAD'), git.tipOf(branch)]);
  const related = head && (!tip || head === tip || (await git.lookUp(['merge-base', head, tip])));
  const parent = related ? head : tip;
  if (parent) return { head, tip, parent };
  throw gitError(
    `The branch ${branch} was deleted, and ${git.cwd} is on no commit. Its files are untouched. ` +
      `Make the branch again with \`git branch ${branch} <commit>\`, then try again.`,
  );
}

export async function commitFiles(
  site: WorktreeSite,
  worktree: Worktree,
  { tree, message }: { tree: TaskTree; message: string },
): Promise<CommittedWork> {
  const { git } = worktree;
  await claimBranch(site, tree.branch, worktree);
  const { head, tip, parent } = await startingPoint(git, tree.branch);
  const parents = [parent];
  for (const merged of await mergeHeads(worktree)) {
    if (!(await git.isAncestor(merged, parent))) parents.push(merged);
  }
  await mendIndex(worktree, parent);
  const found = await survey(worktree, tree, { parents, scope: 'checked-out' });
  if (found.obstacles.length) return { refused: [...found.obstacles, HOW_TO_MEND].join(' ') };

  const files = await stageFiles(git, found);
  const unchanged = parents.length === 1 && files === (await git.treeOf(parent));
  const commit = unchanged ? parent : await createCommit(git, { tree: files, parents, message });

  const displaced = [tip, head, ...(await commitsSetAside(worktree))];
  await rescue(site, tree.branch, { commits: displaced, heir: commit });
  const ref = `refs/heads/${tree.branch}`;
  await git.run(['update-ref', '--no-deref', '-m', 'liza: commit work', ref, commit, tip ?? '']);
  await git.run(['symbolic-ref', 'HEAD', ref]);
  await forgetOperations(worktree);
  return { commit };
}

/** Commits the worktree's files as they really are, and leaves it on the task's branch. */
export function commitWork(git: Git, tree: TaskTree, message: string): Promise<CommittedWork> {
  return withSite(git, tree.path, async (site) => {
    const worktree = await openTaskTree(site, tree.branch);
    if (!worktree) return { refused: FOLDER_GONE };
    const { parent } = await startingPoint(worktree.git, tree.branch);
    const heads = [parent, ...(await mergeHeads(worktree))];
    const lenders = await borrowedFrom(git, { path: site.path, branch: tree.branch }, heads);
    if (!lenders.length) return commitFiles(site, worktree, { tree, message });
    return {
      refused:
        `Your branch holds commits of ${lenders.join(', ')}, which are not merged yet. Reset or ` +
        'rebase it to hold only your own changes, then submit again. If you cannot do without ' +
        'that work, use mark-blocked.',
    };
  });
}
