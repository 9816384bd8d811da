import { existsSync } from 'node:fs';
import { commitOnto } from '../../adapters/hand-in/change.js';
import { resetHome } from '../../adapters/project/checkout-home.js';
import { heldTo } from '../../adapters/project/checks-in-force.js';
import { readClaim, treeOf, writeClaim } from '../../adapters/project/claims.js';
import {
  linkNeighbours,
  unlinkNeighbour,
  usersFilesFor,
} from '../../adapters/project/surroundings.js';
import type { Step } from '../../adapters/runs/step.js';
import { noteEvent } from '../../adapters/store/events.js';
import { ensureWorkFolder, worktreeOf } from '../../adapters/store/work-folder.js';
import {
  copyUsersFiles,
  noteSetUp,
  type TaskTree,
  untrackedPaths,
} from '../../adapters/worktrees/task-work.js';
import { ensureWorktree } from '../../adapters/worktrees/worktrees.js';
import { configError, gitError } from '../../domain/engine/errors.js';
import { taskBranch } from '../../domain/engine/names.js';
import { dueHandIn } from '../../domain/engine/task/hand-in.js';
import { headline, shellWord } from '../../domain/engine/text.js';
import { branchesCollide } from '../../domain/input/branch-name.js';
import { inertLine } from '../../domain/tickets/rich-text.js';
import { runSetup } from '../checks/command.js';
import { startingTip } from '../pulls/pull-base.js';

async function assertBranchIsFree({ git }: Step, branch: string): Promise<void> {
  const listing = await git.run(['for-each-ref', '--format=%(refname:strip=2)', 'refs/heads/task']);
  const taken = listing.split('\n').find((other) => other && branchesCollide(other, branch));
  if (!taken) return;
  const rename = ['git branch -m', ...[taken, `old-${taken}`].map(shellWord)].join(' ');
  throw gitError(
    `The task needs the branch ${branch}, and ${taken}, which Liza did not make, is in the way. ` +
      `Rename it: ${rename}`,
  );
}

async function firstCommit(step: Step): Promise<string> {
  const { git, task, settings } = step;
  const tip = await startingTip(step);
  const handIn = dueHandIn(task);
  if (!handIn) return tip;
  const name = task.delivery?.base ?? settings.config.integrationBranch;
  const subject = headline(task.description, 72);
  return commitOnto(
    git,
    handIn,
    { tip, name },
    `${task.delivery ? inertLine(subject) : subject}\n`,
  );
}

/** The task's worktree, made, repaired and set up as needed. Undefined if that was stopped. */
export async function readyWorktree(step: Step): Promise<TaskTree | undefined> {
  const { project, git, task, settings } = step;
  const path = worktreeOf(project, task.id);
  const branch = taskBranch(task.id);

  let claim = await readClaim(project, task.id);
  if (!claim) await assertBranchIsFree(step, branch);
  if (!claim) await unlinkNeighbour(path);
  if (!claim || !existsSync(path)) {
    claim = { isSetUp: false, made: [], envFiles: claim?.envFiles ?? [] };
    await resetHome(project, path);
    await writeClaim(project, task.id, claim);
  }
  await ensureWorkFolder(project);
  await ensureWorktree(git, { path, branch, commit: await firstCommit(step) });
  if (claim.isSetUp) return treeOf(project, task.id, claim);

  await linkNeighbours(step, path);
  const copied = await copyUsersFiles(git, path, usersFilesFor(settings.config));
  if (copied.length) {
    claim.envFiles = [...new Set([...claim.envFiles, ...copied])];
    await writeClaim(project, task.id, claim);
  }
  const site = await heldTo(step, `refs/heads/${branch}`);
  const { setup } = site.settings;
  if (setup.length) {
    const key = `${task.sequence}:step-${task.step}:set-up`;
    const detail = setup.map(({ run }) => run).join('; ');
    await noteEvent(project, { key, action: 'setting_up', task: task.id, detail });
  }
  const failure = await runSetup(site, path, '');
  claim.made = setup.length ? await untrackedPaths(git, path) : [];
  await noteSetUp(git, path);
  await writeClaim(project, task.id, { ...claim, isSetUp: !failure });
  if (failure?.outcome === 'failed') throw configError(failure.report);
  return failure ? undefined : treeOf(project, task.id, claim);
}
