import { createHash, randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { cp, mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { gitError, LizaError } from '../../domain/engine/errors.js';
import { decodeJson } from '../../domain/json.js';
import { restore, textAt } from '../records/copies.js';
import { listFolder, readText, soon, writeJson, writeText } from '../system/files.js';
import { entryAt, removePath } from '../system/paths.js';
import { withLock } from '../system/process-lock.js';
import type { Git } from './git.js';
import { type Layout, layoutOf, linkedGitDirs, recordedFolder, WORKTREE_MARKER } from './layout.js';

// Which worktrees are Liza's, and the two links between each folder and its git directory.
// `git worktree prune` and `repair` are no use here: they act on every worktree, the user's too,
// and in a copy of a repository they follow its links back into the original.

/** A place for a worktree, which the holder has to itself. */
export interface WorktreeSite extends Layout {
  user: Git;
  path: string;
}

type Stage = 'making' | 'complete' | 'removing';

export interface Worktree {
  git: Git;
  path: string;
  gitDir: string;
  stage: Stage;
}

interface Marker {
  stage: Stage;
  /** From the common directory, for a worktree that moves or is copied with the checkout. */
  relativePath?: string;
}

const BEING_REGISTERED = 'Liza is registering this worktree';

async function resolveLinks(path: string): Promise<string> {
  return soon(() => realpathSync.native(path)).catch(async () =>
    join(await resolveLinks(dirname(path)), basename(path)),
  );
}

export async function withSite<T>(
  user: Git,
  place: string,
  work: (site: WorktreeSite) => Promise<T>,
): Promise<T> {
  const layout = await layoutOf(user);
  const given = resolve(layout.root, place);
  const path = join(await resolveLinks(dirname(given)), basename(given));
  // Paths share 256 locks, so that finished tasks leave no growing pile of them.
  const lock = createHash('sha256').update(path).digest('hex').slice(0, 2);
  return withLock(join(layout.commonDir, 'liza/locks', lock), () =>
    work({ ...layout, user, path }),
  );
}

const withRegistry = <T>(site: WorktreeSite, work: () => Promise<T>): Promise<T> =>
  withLock(join(site.commonDir, 'liza/locks/registry'), work);

export const notOurs = ({ path }: WorktreeSite): LizaError =>
  gitError(
    `${path} holds files that are not a worktree Liza made for this repository. ` +
      'Liza has left them alone. Move them elsewhere, then try again.',
  );

export const hasFiles = async ({ path }: WorktreeSite): Promise<boolean> =>
  // Without a listing where that can be, since one in a checkout would count as its set-up's.
  Boolean(await entryAt(join(path, '.git'))) || (await listFolder(path)).length > 0;

/** The git directory that the folder's `.git` file names. */
export async function linkTarget({ path }: WorktreeSite): Promise<string | undefined> {
  const file = join(path, '.git');
  if (!(await entryAt(file))?.isFile()) return undefined;
  const target = (await readText(file))?.match(/^gitdir: (.+)/)?.[1];
  return target && resolveLinks(resolve(path, target));
}

const worktreeAt = (site: WorktreeSite, gitDir: string, stage: Stage): Worktree => ({
  git: site.user.pinnedTo(site.path, gitDir),
  path: site.path,
  gitDir,
  stage,
});

/** A damaged marker still shows whose the worktree is. It is taken as complete, so its files stay. */
function markerIn(gitDir: string): Marker | undefined {
  const file = join(gitDir, WORKTREE_MARKER);
  const found = textAt(file);
  const marker = found === undefined ? undefined : decodeJson<Marker>(found);
  if (marker || found === undefined) return marker;
  const complete: Marker = { stage: 'complete' };
  restore(file, found, JSON.stringify(complete), 'the worktree');
  return complete;
}

const taskAt = (path: string): string | undefined =>
  /(?:\/\.worktrees|-worktrees\/tasks)\/([^/]+)$/.exec(path)?.[1];

/** A task's folder stays behind when its repository is moved. A copy's must stay with the original too. */
async function bringAlong(site: WorktreeSite, folder: string, gitDir: string): Promise<void> {
  if (!(await entryAt(folder))) return;
  const owner = await linkTarget({ ...site, path: folder });
  const isOriginals = owner && owner !== gitDir && (await entryAt(owner));
  await mkdir(dirname(site.path), { recursive: true, mode: 0o700 });
  if (
    !isOriginals &&
    (await rename(folder, site.path).then(
      () => true,
      () => false,
    ))
  )
    return;
  const draft = `${site.path}.liza-copy`;
  await removePath(draft);
  await cp(folder, draft, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  await rename(draft, site.path);
}

/** Liza's worktree at this site, whatever became of its folder. Refuses someone else's. */
export async function findWorktree(site: WorktreeSite): Promise<Worktree | undefined> {
  if ((await entryAt(site.path))?.isDirectory() === false) throw notOurs(site);
  const target = await linkTarget(site);
  // Nearly always the two links hold, and no other worktree need be read.
  const isLinked =
    target &&
    dirname(target) === join(site.commonDir, 'worktrees') &&
    (await recordedFolder(target)) === site.path;
  const own = isLinked && markerIn(target);
  if (own) return worktreeAt(site, target, own.stage);

  const ours = [];
  for (const gitDir of await linkedGitDirs(site.commonDir)) {
    const marker = markerIn(gitDir);
    if (marker) ours.push({ ...marker, gitDir, folder: await recordedFolder(gitDir) });
  }
  const linked = ours.find(({ gitDir }) => gitDir === target);
  if (target && !linked && (await recordedFolder(target)) === site.path) throw notOurs(site);

  const here = relative(site.commonDir, site.path);
  const task = taskAt(site.path);
  const found =
    ours.find(({ folder }) => folder === site.path) ??
    ours.find(({ relativePath }) => relativePath === here) ??
    (linked?.folder && (await entryAt(linked.folder)) ? undefined : linked);
  if (found) return worktreeAt(site, found.gitDir, found.stage);
  const earlier = task ? ours.find(({ folder }) => folder && taskAt(folder) === task) : undefined;
  if (!earlier?.folder) return undefined;
  if (!(await entryAt(site.path))) await bringAlong(site, earlier.folder, earlier.gitDir);
  return worktreeAt(site, earlier.gitDir, earlier.stage);
}

export function markStage(
  site: WorktreeSite,
  { gitDir }: Pick<Worktree, 'gitDir'>,
  stage: Stage,
): Promise<void> {
  const inside = site.path.startsWith(site.root + sep);
  const relativePath = inside ? relative(site.commonDir, site.path) : undefined;
  return writeJson(join(gitDir, WORKTREE_MARKER), { stage, relativePath } satisfies Marker);
}

/** Points the folder and its git directory at each other. */
export async function link(site: WorktreeSite, { gitDir, path }: Worktree): Promise<void> {
  const file = join(path, '.git');
  if ((await recordedFolder(gitDir)) !== path) await writeText(join(gitDir, 'gitdir'), `${file}\n`);
  if ((await linkTarget(site)) === gitDir) return;

  if ((await entryAt(file))?.isDirectory()) {
    // Someone ran `git init` here, and its history may exist nowhere else.
    const aside = join(site.commonDir, 'liza/displaced', `${basename(path)}-${randomUUID()}`);
    await cp(file, aside, { recursive: true });
  }
  await removePath(file);
  await mkdir(path, { recursive: true });
  // In place: a draft file left by a crash would be taken for the doer's work.
  await writeFile(file, `gitdir: ${gitDir}\n`);
}

/** Gives the site a git directory, detached at `commit`. No file is checked out. */
export function register(site: WorktreeSite, commit: string, stage: Stage): Promise<Worktree> {
  // One at a time, because `git worktree add` dies on reading another that is half written.
  return withRegistry(site, async () => {
    await clearInterruptedRegistrations(site);
    // Elsewhere at first, because git refuses a folder that has files.
    const draft = join(site.commonDir, 'liza/draft', basename(site.path));
    const flags = ['--no-checkout', '--detach', '--lock', '--reason', BEING_REGISTERED];
    await site.user.run(['worktree', 'add', ...flags, '--', draft, commit]);
    const gitDir = await site.user.at(draft).run(['rev-parse', '--absolute-git-dir']);

    const added = worktreeAt(site, gitDir, stage);
    await writeText(join(gitDir, 'gitdir'), `${join(site.path, '.git')}\n`);
    await markStage(site, added, stage);
    await link(site, added);
    await clearInterruptedRegistrations(site);
    return added;
  });
}

async function clearInterruptedRegistrations({ commonDir }: WorktreeSite): Promise<void> {
  await removePath(join(commonDir, 'liza/draft'));
  for (const gitDir of await linkedGitDirs(commonDir)) {
    const lock = join(gitDir, 'locked');
    if ((await readText(lock))?.trim() !== BEING_REGISTERED) continue;
    await removePath((await entryAt(join(gitDir, WORKTREE_MARKER))) ? lock : gitDir);
  }
}

export function unregister(site: WorktreeSite, { gitDir }: Worktree): Promise<void> {
  return withRegistry(site, async () => {
    // Moved out in one step, so that no git ever reads half of it.
    const trash = join(site.commonDir, 'liza/trash');
    await removePath(trash);
    await rename(gitDir, trash);
    await removePath(trash);
  });
}

export async function discard(site: WorktreeSite, worktree: Worktree): Promise<void> {
  // Marked first, or a half-removed folder would look like a doer's deletions.
  await markStage(site, worktree, 'removing');
  await removePath(site.path);
  await unregister(site, worktree);
}
