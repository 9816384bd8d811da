import { agentId } from '../../domain/names.js';
import type { StepEvent } from '../../domain/task/events.js';
import { headline } from '../../domain/text.js';
import { storeText } from '../board/store.js';
import { runChecks } from '../checks/run-checks.js';
import { commitWork, refuseJunk, startMerge } from '../git/task-work.js';
import { trustedTip } from '../merging/integration.js';
import { readClaim, retireClaim, treeOf } from './claims.js';
import type { Step } from './once.js';
import { readyWorktree } from './worktree.js';

export async function claimTask(step: Step): Promise<StepEvent> {
  const { git, task, slot } = step;
  const tree = await readyWorktree(step);
  if (!tree) return { type: 'passed' };

  const tip = await trustedTip(step);
  const isFix = task.phase.name === 'integration-failed';
  // Liza starts the merge, since a sandboxed doer may be unable to write to git.
  if (isFix) await startMerge(git, tree, tip);
  const base = await git.lookUp(['merge-base', tip, `refs/heads/${tree.branch}`]);
  const baseCommit = isFix ? tip : (base ?? tip);
  return { type: 'claimed', baseCommit, agent: agentId(task.pair.doer.name, slot) };
}

export async function commitSubmission(step: Step): Promise<StepEvent> {
  const { project, git, task, settings } = step;
  const refused = async (reason: string): Promise<StepEvent> => ({
    type: 'refused',
    reason: await storeText(project, reason),
  });
  const claim = await readClaim(project, task.id);
  const tree = treeOf(project, task.id, claim);
  const made = await commitWork(git, tree, `${headline(task.description, 72)}\n`);
  if ('refused' in made) return refused(made.refused);

  const { commit } = made;
  const baseCommit = await git.lookUp(['merge-base', await trustedTip(step), commit]);
  if (!baseCommit) {
    const branch = settings.config.integrationBranch;
    return refused(`Your branch shares no history with ${branch}. Put your changes on top of it.`);
  }
  const changed = await git.changedFiles(baseCommit, commit);
  if (!changed.length) {
    return refused(
      'The submission changes no file. Do the work, or use mark-blocked if there is none to do.',
    );
  }
  const { junkFolders } = tree;
  const envFiles = claim?.envFiles;
  const junk = await refuseJunk(git, { base: baseCommit, commit, junkFolders, envFiles });
  return junk ? refused(junk) : { type: 'committed', commit, baseCommit };
}

export async function checkSubmission(step: Step): Promise<StepEvent> {
  const { id, reviewCommit: commit, baseCommit: since } = step.task;
  if (!commit) throw new Error(`Task ${id} has no commit to check.`);
  return { type: 'checked', commit, result: await runChecks(step, { commit, since, task: id }) };
}

export async function retireTask(step: Step): Promise<StepEvent> {
  const { task } = step;
  const { ref, keptWorktree } = await retireClaim(step, task.id, {
    ref: `refs/liza/saved/${task.id}/${task.sequence}.${task.step}`,
    mergedInto: await trustedTip(step).catch(() => undefined),
  });
  return { type: 'retired', savedRef: ref, keptWorktree };
}
