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
import type { WorktreeSite, Worktree } from '../git/worktree-registry.js';
import { takeIndex } from './index-entries.js';
import { takeLfsFiles, takeObjects } from './objects.js';
import { operationIn, takeOperation } from './operation.js';
import { digestOf, readPrivateGitRecord, placeOf, type PrivateGitRecord } from './record.js';
import { takeRefs, wholeCommit } from './refs.js';

// Git never opens the private directory as a repository, so neither its config nor its hooks count.
// Each step can be repeated, and the record goes last: whoever opens the worktree next finishes.

/** A submodule that the job added keeps its repository in the private directory. */
async function takeSubmodules(worktree: Worktree): Promise<void> {
  for (const { path } of await gitlinksIn(worktree.git)) {
    const folder = join(worktree.path, path);
    const gitDir = (await isRealFolder(folder)) && (await pointedAt(folder));
    if (!gitDir || !isInside(gitDir, join(placeOf(worktree, 'privateDir'), 'modules'))) continue;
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
async function displace(site: WorktreeSite, folder: string): Promise<void> {
  const aside = join(site.commonDir, 'liza/displaced', `${basename(site.path)}-${randomUUID()}`);
  await mkdir(dirname(aside), { recursive: true });
  await rename(folder, aside);
}

async function takeWork(
  site: WorktreeSite,
  worktree: Worktree,
  record: PrivateGitRecord & { branch: string },
) {
  const privateDir = placeOf(worktree, 'privateDir');
  if (!(await entryAt(privateDir))?.isDirectory()) return;
  // Pinned to a folder that is sure to exist, since the worktree's may have been deleted.
  const isThere = await hasFiles(site);
  const git = isThere ? worktree.git : site.user.pinnedTo(site.root, worktree.gitDir);
  const checkout = { ...worktree, git };
  const files = await keepPlainFiles(privateDir);
  if (!(await takeObjects(checkout, files))) {
    return displace(site, privateDir);
  }
  await takeLfsFiles(site, checkout, files);
  await takeRefs(site, checkout, record, files);
  const index = await digestOf(join(privateDir, 'index')).catch(() => undefined);
  if (index && index !== record.index) await takeIndex(checkout, files);

  const operation = await operationIn(privateDir);
  if (!isDeepStrictEqual(operation, record.operation)) {
    const claimed = operation.MERGE_HEAD?.split('\n') ?? [];
    const merged = [];
    for (const id of claimed) merged.push((await wholeCommit(git, id)) ?? []);
    await takeOperation(checkout, operation, merged.flat());
  }
  if (isThere && files.some((file) => file.startsWith('modules/'))) await takeSubmodules(worktree);
}

/** Ends the job that has a private git directory for this worktree, if any, and takes over its work. */
export async function collectCommits(site: WorktreeSite, worktree: Worktree): Promise<void> {
  const record = await readPrivateGitRecord(worktree);
  if (!record) {
    const folder = placeOf(worktree, 'all');
    if (!(await listFolder(folder)).some(isSetAside)) return;
    if (await hasFiles(site)) await link(site, worktree);
    return displace(site, folder);
  }
  await endJob(record.job);
  if (record.branch) await takeWork(site, worktree, { ...record, branch: record.branch });
  if (await hasFiles(site)) await link(site, worktree);
  await removePath(placeOf(worktree, 'record'));
  await removePath(placeOf(worktree, 'all'));
}

/** Before anything reads the task's branch or HEAD. */
export async function settleSite(
  site: WorktreeSite,
  { sparesRunning = false } = {},
): Promise<void> {
  const worktree = await findWorktree(site);
  const record = worktree && (await readPrivateGitRecord(worktree));
  if (!worktree) return;
  if (record && sparesRunning && !(await jobResult(record.job)) && (await hasFiles(site))) return;
  await collectCommits(site, worktree);
}

/** For a job that has ended. A later job's directory is left alone. */
export const collectPrivateGitDir = (user: Git, path: string, job: string): Promise<void> =>
  withSite(user, path, async (site) => {
    const worktree = await findWorktree(site);
    if (worktree && (await readPrivateGitRecord(worktree))?.job === job)
      await collectCommits(site, worktree);
  });
