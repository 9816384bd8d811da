import { randomUUID } from 'node:crypto';
import { cp, mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { endJob, jobResult } from '../jobs/job.js';
import { listFolder } from '../system/files.js';
import { isInside } from '../system/places.js';
import { isSetAside } from '../system/set-aside.js';
import { isRealFolder, pointedAt } from '../git/submodules/disarm.js';
import type { Git } from '../git/git.js';
import { entryAt, keepPlainFiles, removePath } from '../system/paths.js';
import { gitlinksIn } from '../git/submodules/submodules.js';
import { findWorktree, hasFiles, link, withSite } from '../git/worktree-registry.js';
import type { Site, Worktree } from '../git/worktree-registry.js';
import { takeIndex } from './index-entries.js';
import { takeLfsFiles, takeObjects } from './objects.js';
import { operationIn, takeOperation } from './operation.js';
import { digestOf, loanOf, placeOf, type Loan } from './record.js';
import { takeRefs, wholeCommit } from './refs.js';

// Git never opens the lent directory as a repository, so neither its config nor its hooks count.
// Each step can be repeated, and the record goes last: whoever opens the worktree next finishes.

/** A submodule that the job added keeps its repository in the lent directory. */
async function takeSubmodules(worktree: Worktree): Promise<void> {
  for (const { path } of await gitlinksIn(worktree.git)) {
    const folder = join(worktree.path, path);
    const gitDir = (await isRealFolder(folder)) && (await pointedAt(folder));
    if (!gitDir || !isInside(gitDir, join(placeOf(worktree, 'lent'), 'modules'))) continue;
    await removePath(join(folder, '.git'));
    await cp(gitDir, join(folder, '.git'), { recursive: true });
    await worktree.git.attempt([
      'config',
      '-f',
      join(folder, '.git/config'),
      '--unset',
      'core.worktree',
    ]);
  }
}

/** The files are still in the worktree, and a person may get more out of this than git could. */
async function displace(site: Site, folder: string): Promise<void> {
  const aside = join(site.commonDir, 'liza/displaced', `${basename(site.path)}-${randomUUID()}`);
  await mkdir(dirname(aside), { recursive: true });
  await rename(folder, aside);
}

async function takeWork(site: Site, worktree: Worktree, loan: Loan & { branch: string }) {
  const lent = placeOf(worktree, 'lent');
  if (!(await entryAt(lent))?.isDirectory()) return;
  // Pinned to a folder that is sure to exist, since the worktree's may have been deleted.
  const isThere = await hasFiles(site);
  const git = isThere ? worktree.git : site.user.pinnedTo(site.root, worktree.gitDir);
  const checkout = { ...worktree, git };
  const files = await keepPlainFiles(lent);
  if (!(await takeObjects(checkout, files))) {
    return displace(site, lent);
  }
  await takeLfsFiles(site, checkout, files);
  await takeRefs(site, checkout, loan, files);
  const index = await digestOf(join(lent, 'index')).catch(() => undefined);
  if (index && index !== loan.index) await takeIndex(checkout, files);

  const operation = await operationIn(lent);
  if (!isDeepStrictEqual(operation, loan.operation)) {
    const claimed = operation.MERGE_HEAD?.split('\n') ?? [];
    const merged = [];
    for (const id of claimed) merged.push((await wholeCommit(git, id)) ?? []);
    await takeOperation(checkout, operation, merged.flat());
  }
  if (isThere && files.some((file) => file.startsWith('modules/'))) await takeSubmodules(worktree);
}

/** Ends the job that the worktree's git directory is lent to, if any, and takes over its work. */
export async function settleLoan(site: Site, worktree: Worktree): Promise<void> {
  const loan = await loanOf(worktree);
  if (!loan) {
    const folder = placeOf(worktree, 'all');
    if (!(await listFolder(folder)).some(isSetAside)) return;
    if (await hasFiles(site)) await link(site, worktree);
    return displace(site, folder);
  }
  await endJob(loan.job);
  if (loan.branch) await takeWork(site, worktree, { ...loan, branch: loan.branch });
  if (await hasFiles(site)) await link(site, worktree);
  await removePath(placeOf(worktree, 'record'));
  await removePath(placeOf(worktree, 'all'));
}

/** Before anything reads the task's branch or HEAD. */
export async function settleSite(site: Site, { sparesRunning = false } = {}): Promise<void> {
  const worktree = await findWorktree(site);
  const loan = worktree && (await loanOf(worktree));
  if (!worktree) return;
  if (loan && sparesRunning && !(await jobResult(loan.job)) && (await hasFiles(site))) return;
  await settleLoan(site, worktree);
}

/** For a job that has ended. A later job's loan is left alone. */
export const takeGitBack = (user: Git, path: string, job: string): Promise<void> =>
  withSite(user, path, async (site) => {
    const worktree = await findWorktree(site);
    if (worktree && (await loanOf(worktree))?.job === job) await settleLoan(site, worktree);
  });
