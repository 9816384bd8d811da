import { existsSync } from 'node:fs';
import { trustedTip } from '../../adapters/branches/integration.js';
import { withSite } from '../../adapters/git/worktree-registry.js';
import { readClaim, retireClaim, treeOf, writeClaim } from '../../adapters/project/claims.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { stepFolder, stepsOf, stopStep } from '../../adapters/store/step-folder.js';
import { ensureWorkFolder } from '../../adapters/store/work-folder.js';
import { snapshotWork } from '../../adapters/worktrees/retire.js';
import { openTaskTree } from '../../adapters/worktrees/task-commit.js';
import { ensureWorktree } from '../../adapters/worktrees/worktrees.js';
import { gitError } from '../../domain/engine/errors.js';
import type { StepAddress } from '../../domain/engine/task/step.js';
import type { Assignment } from '../../domain/engine/task/task.js';

/** Ends what runs for the task up to this step, saves what its worktree holds, and removes it. */
export async function putAwayStale(place: RepoContext, last: StepAddress): Promise<void> {
  const { project } = place;
  const { id, sequence } = last;
  const latest = (await stepsOf(project, last)).findLast((step) => step <= last.step);
  if (latest) await stopStep(stepFolder(project, { ...last, step: latest }));
  const { keptWorktree } = await retireClaim(place, id, {
    ref: `refs/liza/saved/${id}/${sequence}.stale`,
    mergedInto: await trustedTip(place),
  });
  if (keptWorktree) throw gitError(keptWorktree);
}

/** Gives a task that arrives a worktree at its last pushed work. Set-up runs before the next doer. */
export async function restoreWork(place: RepoContext, task: Assignment): Promise<void> {
  const { project, git } = place;
  await putAwayStale(place, { ...task, step: task.step - 1 });
  const commit = task.away?.work;
  if (!commit) return;
  const { path, branch } = treeOf(project, task.id);
  if (await git.tipOf(branch)) {
    const message = `The branch ${branch} in ${project.root} is in the way. Rename it.`;
    throw gitError(message);
  }
  await writeClaim(project, task.id, { isSetUp: false, made: [], envFiles: [] });
  await ensureWorkFolder(project);
  await ensureWorktree(git, { path, branch, commit });
}

/** One commit with all that the task's worktree holds, committed or not. */
export async function workOf(
  { project, git }: RepoContext,
  id: string,
): Promise<string | undefined> {
  const claim = await readClaim(project, id);
  const tree = treeOf(project, id, claim);
  if (!claim) return undefined;
  // What an unfinished set-up has made cannot be told from work yet.
  if (!claim.isSetUp || !existsSync(tree.path)) return git.tipOf(tree.branch);
  return withSite(git, tree.path, async (site) => {
    const worktree = await openTaskTree(site, tree.branch);
    return worktree ? (await snapshotWork(worktree, tree)).commit : git.tipOf(tree.branch);
  });
}
