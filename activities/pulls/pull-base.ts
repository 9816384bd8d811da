import { trustedTip } from '../../adapters/branches/integration.js';
import { fetchedRef, Remote } from '../../adapters/forges/remote.js';
import { forgeIn } from '../../adapters/pulls/dealing.js';
import type { Step } from '../../adapters/runs/step.js';
import { startMerge, type TaskTree } from '../../adapters/worktrees/task-work.js';
import { gitError } from '../../domain/engine/errors.js';
import type { Delivery } from '../../domain/pulls/delivery.js';

const remoteOf = ({ project, git, settings }: Step): Remote =>
  new Remote(project, git, forgeIn(settings));

export async function fetchBase(step: Step, { base }: Delivery): Promise<string> {
  const tip = await remoteOf(step).fetch(base);
  if (tip) return tip;
  const { remote } = forgeIn(step.settings);
  const fix = 'Push it, or set base_branch in .liza/config.yaml.';
  throw gitError(`The remote ${remote} has no branch ${base}. ${fix}`);
}

/** What the task's work lies on. For a pull request that is the remote's base, so that no unpushed work gets into it. */
export async function startingTip(step: Step): Promise<string> {
  const { delivery } = step.task;
  if (!delivery) return trustedTip(step);
  return (await step.git.commitOf(fetchedRef(delivery.base))) ?? fetchBase(step, delivery);
}

/** Merges what people have pushed to the pull request's branch, and the base if they conflict. */
export async function takeInRemote(
  step: Step,
  tree: TaskTree,
  { branch }: Delivery,
): Promise<void> {
  const { git, task } = step;
  const kind = task.notes.at(-1)?.kind;
  if (!task.pull && kind !== 'branch-moved') return;
  const theirs = await remoteOf(step).fetch(branch);
  const isNew = theirs && !(await git.isAncestor(theirs, `refs/heads/${tree.branch}`));
  const conflicts = isNew ? await startMerge(git, tree, theirs) : [];
  if (kind === 'conflict' && !conflicts.length)
    await startMerge(git, tree, await startingTip(step));
}
