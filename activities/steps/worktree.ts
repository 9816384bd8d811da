import { existsSync } from 'node:fs';
import { LizaError } from '../../domain/errors.js';
import { taskBranch } from '../../domain/names.js';
import { runSetup } from '../checks/command.js';
import { copyEnvFiles, untrackedPaths, type TaskTree } from '../git/task-work.js';
import { ensureWorktree } from '../git/worktrees.js';
import { trustedTip } from '../merging/integration.js';
import { ensureFolder } from '../project/folders.js';
import { readClaim, treeOf, worktreeOf, writeClaim } from './claims.js';
import type { Step } from './once.js';

/** The task's worktree, made, repaired and set up as needed. Undefined if that was stopped. */
export async function readyWorktree(step: Step): Promise<TaskTree | undefined> {
  const { project, git, task, settings } = step;
  const path = worktreeOf(project, task.id);
  const branch = taskBranch(task.id);

  let claim = await readClaim(project, task.id);
  if (!claim && (await git.tipOf(branch))) {
    throw new LizaError(
      'git_operation',
      `The branch ${branch} exists, and Liza did not make it. ` +
        `Rename it: git branch -m ${branch} old-${task.id}`,
    );
  }
  if (!claim || !existsSync(path)) {
    claim = { isSetUp: false, made: [], envFiles: [] };
    await writeClaim(project, task.id, claim);
  }
  await ensureFolder(project, '.worktrees');
  await ensureWorktree(git, { path, branch, commit: await trustedTip(step) });
  if (claim.isSetUp) return treeOf(project, task.id, claim);

  if (settings.config.copyWorktreeEnvFiles) {
    claim.envFiles = [...new Set([...claim.envFiles, ...(await copyEnvFiles(git, path))])];
    await writeClaim(project, task.id, claim);
  }
  const failure = await runSetup(step, path, '');
  claim.made = settings.setup.length ? await untrackedPaths(git, path) : [];
  await writeClaim(project, task.id, { ...claim, isSetUp: !failure });
  if (failure?.outcome === 'failed') throw new LizaError('config', failure.report);
  return failure ? undefined : treeOf(project, task.id, claim);
}
