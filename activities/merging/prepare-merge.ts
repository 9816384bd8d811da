import type { Hold, MergeRequest, MergeResult } from '../../domain/merge.js';
import type { Task } from '../../domain/task/task.js';
import { headline } from '../../domain/text.js';
import { createCommit, mergeTrees } from '../git/commits.js';
import type { Git } from '../git/git.js';
import type { Workplace } from '../project/settings.js';
import { branchState, checkedOutHold, movedHold } from './integration.js';

export type MergePlan =
  | MergeResult
  | { outcome: 'held'; hold: Hold }
  | { outcome: 'candidate'; from: string; to: string };

/** The commit with which the branch first held `commit`. */
export async function landingOf(
  git: Git,
  commit: string,
  tip: string,
): Promise<string | undefined> {
  if (!(await git.isAncestor(commit, tip))) return undefined;
  const list = async (flag: string): Promise<string[]> =>
    (await git.run(['rev-list', flag, `${commit}..${tip}`])).split('\n').filter(Boolean);
  const descendants = new Set(await list('--ancestry-path'));
  return (await list('--first-parent')).findLast((other) => descendants.has(other)) ?? commit;
}

function messageFor(task: Task): string {
  const trailers = [`Liza-Task: ${task.id}`];
  if (task.approval) trailers.push(`Liza-Reviewer: ${task.approval.agent}`);
  return `Merge ${task.id}: ${headline(task.description, 72)}\n\n${trailers.join('\n')}\n`;
}

/** Builds the merge commit and moves no ref. `task` is the task as it was last recorded. */
export async function prepareMerge(
  place: Workplace,
  { branch, request }: { branch: string; request: MergeRequest },
  task?: Task,
): Promise<MergePlan> {
  const { git } = place;
  const state = await branchState(place, branch);
  const { recorded } = state;
  // An earlier try may have moved the branch and died before it could say so.
  const mergeCommit = recorded && (await landingOf(git, request.commit, recorded));
  if (mergeCommit) return { outcome: 'merged', mergeCommit, receipts: [] };

  const isCurrent = task?.step === request.step && task.approval?.commit === request.commit;
  if (request.withdrawn || !isCurrent) return { outcome: 'withdrawn' };
  if (!recorded || state.tip !== recorded)
    return { outcome: 'held', hold: movedHold(branch, state) };
  const hold = await checkedOutHold(place, branch);
  if (hold) return { outcome: 'held', hold };

  const { tree, conflicts } = await mergeTrees(git, recorded, request.commit);
  if (conflicts.length) return { outcome: 'conflict', files: conflicts.slice(0, 100) };
  const parents = [recorded, request.commit];
  const to = await createCommit(git, { tree, parents, message: messageFor(task) });
  return { outcome: 'candidate', from: recorded, to };
}
