import { dirname } from 'node:path';
import { trustedTip } from '../../adapters/branches/integration.js';
import { mergeWork } from '../../adapters/git/merge-work.js';
import { ServiceError } from '../../adapters/http/service-error.js';
import { readClaim, retireClaim, treeOf } from '../../adapters/project/claims.js';
import { noteContested } from '../../adapters/project/contested-files.js';
import { specHashAt } from '../../adapters/project/specs.js';
import { declaredBy } from '../../adapters/runs/declared.js';
import { doerReportOf } from '../../adapters/store/findings.js';
import type { Step } from '../../adapters/runs/step.js';
import { sha256, storeText } from '../../adapters/store/texts.js';
import { worktreeOf } from '../../adapters/store/work-folder.js';
import { commitWork, startMerge } from '../../adapters/worktrees/task-work.js';
import { agentId, taskBranch } from '../../domain/engine/names.js';
import { outputOf } from '../../domain/engine/role-pair.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import { headline } from '../../domain/engine/text.js';
import type { DoerReport } from '../../domain/requests/agent-request.js';
import { splitRef } from '../../domain/spec-ref.js';
import { earlyTesterFor } from '../acceptance/early-tester.js';
import { needsAcceptance } from '../acceptance/tester.js';
import { runGates } from '../gates/run-gates.js';
import { Submission } from '../gates/submission.js';
import { fetchBase, startingTip, takeInRemote } from '../pulls/pull-base.js';
import { commitMessageOf } from './commit-message.js';
import { runHook } from './hooks.js';
import { readyWorktree } from './worktree.js';

const MOST_DOCUMENTS = 20;
const MOST_CONFLICTS = 100;

export async function claimTask(step: Step): Promise<StepEvent> {
  const { task, slot } = step;
  if (task.phase.name === 'partially-approved') {
    const agent = agentId(task.pair.reviewer.name, slot, task.approvals.length);
    return { type: 'claimed', baseCommit: task.baseCommit ?? '', agent };
  }
  if (task.agenda) {
    const agent = agentId(task.pair.doer.name, slot);
    return { type: 'claimed', baseCommit: await trustedTip(step), agent };
  }
  return claimWorktree(step).catch((error: unknown) => {
    const mayPass = error instanceof ServiceError && error.fault === 'passing';
    if (!mayPass) throw error;
    const until = new Date(Date.now() + step.settings.config.pr.pollMs).toISOString();
    return { type: 'deferred', until, reason: headline(error.message, 300) };
  });
}

async function claimWorktree(step: Step): Promise<StepEvent> {
  const { git, task, slot } = step;
  if (task.delivery) await fetchBase(step, task.delivery);
  const tree = await readyWorktree(step);
  if (!tree) return { type: 'passed' };

  const tip = await startingTip(step);
  if (task.delivery) await takeInRemote(step, tree, task.delivery);
  const isFix = task.phase.name === 'integration-failed';
  // Liza starts the merge, since a sandboxed doer may be unable to write to git.
  if (isFix || (task.hasForked && task.notes.at(-1)?.kind === 'subtasks-ended')) {
    const files = await startMerge(git, tree, tip);
    if (files.length) await noteContested(step.project, files);
  }
  const isBehind =
    task.hasWaited && !isFix && !task.delivery && task.baseCommit && task.baseCommit !== tip;
  // What keeps a merge from starting, such as a nested repository, is the doer's to mend.
  const conflicts = isBehind ? await startMerge(git, tree, tip).catch(() => undefined) : undefined;
  const base = await git.lookUp(['merge-base', tip, `refs/heads/${tree.branch}`]);
  const baseCommit = isFix || conflicts ? tip : (base ?? tip);
  return {
    type: 'claimed',
    baseCommit,
    agent: agentId(task.pair.doer.name, slot),
    conflicts: conflicts?.slice(0, MOST_CONFLICTS),
    earlyTester: await earlyTesterFor(step, baseCommit),
  };
}

/** Why a submission that changes no file is refused, if it is. */
export function emptyWorkFault(
  { id, pair, hasForked, delivery }: Assignment,
  { alreadyDone }: DoerReport,
): string | undefined {
  if (outputOf(pair) || hasForked || (alreadyDone && !delivery)) return undefined;
  const way = delivery
    ? 'use mark-blocked if there is none to do.'
    : `if the code already does all that the task asks: liza submit-for-review ${id} --already-done "<your evidence>"`;
  return `The submission changes no file. Do the work, or ${way}`;
}

/** The files in which work on `base` would conflict in the merge queue. A pull request has its own turn for that. */
export async function conflictsWith(
  { git, task }: Step,
  { tip, base, commit }: Record<'tip' | 'base' | 'commit', string>,
): Promise<string[]> {
  if (task.delivery || tip === base) return [];
  return (await mergeWork(git, tip, commit)).conflicts.slice(0, MOST_CONFLICTS);
}

export async function commitSubmission(step: Step): Promise<StepEvent> {
  const { project, git, task, settings } = step;
  const refused = async (reason: string): Promise<StepEvent> => ({
    type: 'refused',
    reason: await storeText(project, reason),
  });
  const claim = await readClaim(project, task.id);
  const tree = treeOf(project, task.id, claim);
  const tip = await startingTip(step);
  const message = await commitMessageOf(step, tip);
  const made = await commitWork(git, tree, `${message}\n`);
  if ('refused' in made) return refused(made.refused);

  const { commit } = made;
  const baseCommit = await git.lookUp(['merge-base', tip, commit]);
  if (!baseCommit) {
    const branch = task.delivery?.base ?? settings.config.integrationBranch;
    return refused(`Your branch shares no history with ${branch}. Put your changes on top of it.`);
  }
  // In turn, a file's modes and contents before and after, and its path.
  const entries = await git.list(['diff-tree', '-r', '-z', '--no-renames', baseCommit, commit]);
  const changed = entries.filter((_, index) => index % 2 === 1);
  const fault = !changed.length && emptyWorkFault(task, doerReportOf(project, task));
  if (fault) return refused(fault);
  const { specRef = '' } = task;
  const mergesNothing = !changed.length || Boolean(task.pair.cleanState);
  const rewritesSpec = !mergesNothing && changed.includes(splitRef(specRef).file ?? '');
  return {
    type: 'committed',
    commit,
    baseCommit,
    message: await storeText(project, message),
    diff: sha256(JSON.stringify([entries, task.output])).slice(0, 16),
    mergesNothing: mergesNothing || undefined,
    documents:
      task.type === 'coding' || mergesNothing ? undefined : changed.slice(0, MOST_DOCUMENTS),
    ownSpecHash: rewritesSpec ? await specHashAt(git, commit, specRef) : undefined,
  };
}

export async function checkSubmission(step: Step): Promise<StepEvent> {
  const { project, git, task } = step;
  const { reviewCommit: commit, baseCommit } = task;
  if (!commit || !baseCommit) throw new Error(`Task ${task.id} has no commit to check.`);
  const submission = await Submission.of(step, task, baseCommit, commit);
  const declared = declaredBy(project, task);
  const { mustRewrite, ...result } = await runGates(submission, declared);
  if (result.outcome === 'open' && (await needsAcceptance(step, submission, declared)))
    result.needsAcceptance = true;
  // A sandboxed doer cannot rewrite history itself. The files stay, and the reflog has the commits.
  const path = worktreeOf(project, task.id);
  const env = { GIT_CEILING_DIRECTORIES: dirname(path) };
  if (mustRewrite && (await git.tipOf(taskBranch(task.id))) === commit) {
    await git.at(path).run(['reset', '--quiet', baseCommit, '--'], { env });
  }
  // No review is paid for on work that cannot merge as it is.
  const files =
    result.outcome === 'open'
      ? await conflictsWith(step, { tip: await startingTip(step), base: baseCommit, commit })
      : [];
  return {
    type: 'checked',
    commit,
    result: files.length ? { outcome: 'conflict', files } : result,
  };
}

export async function retireTask(step: Step): Promise<StepEvent> {
  const { project, task, settings } = step;
  if (task.phase.name === 'merged') {
    await runHook(step, 'after_merge', project.root, {
      LIZA_MERGE_COMMIT: task.phase.mergeCommit,
      LIZA_BRANCH: task.delivery?.base ?? settings.config.integrationBranch,
    });
  }
  const { ref, keptWorktree } = await retireClaim(step, task.id, {
    ref: `refs/liza/saved/${task.id}/${task.sequence}.${task.step}`,
    // A squash or a rebase lands the approved commit's work, but not the commit.
    mergedInto:
      task.phase.name === 'merged'
        ? (task.phase.unmerged ?? task.reviewCommit)
        : await startingTip(step).catch(() => undefined),
  });
  return { type: 'retired', savedRef: ref, keptWorktree };
}
