import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { copyFile, mkdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileError } from '../../domain/engine/errors.js';
import type { GitResult } from '../git/git.js';
import type { Worktree, WorktreeSite } from '../git/worktree-registry.js';
import { entryAt, removePath } from '../system/paths.js';
import { placeOf } from './record.js';

// An alias, because the pack must come on stdin and may be too large to hold.
const UNPACK = ['-c', 'alias.liza-unpack=!git unpack-objects -q <', 'liza-unpack'];
const LFS_OBJECT = /^lfs\/objects\/(\w\w)\/(\w\w)\/\1\2[0-9a-f]{60}$/;

function succeeded({ exitCode, stderr }: GitResult): boolean {
  if (!/No space left|quota exceeded/i.test(stderr)) return exitCode === 0;
  throw fileError("The disk is too full to store a run's commits. Free some space.");
}

/**
 * Copies the job's objects into the repository, and answers false if they cannot be read. They
 * are unpacked, not moved, so that each is named by its content and none can pose as another.
 */
export async function takeObjects(worktree: Worktree, files: string[]): Promise<boolean> {
  if (!files.some((file) => /^objects\/(?!info\/)/.test(file))) return true;
  const { git } = worktree;
  const objects = join(placeOf(worktree, 'privateDir'), 'objects');
  await removePath(join(objects, 'info'));
  const env = { GIT_OBJECT_DIRECTORY: objects, GIT_NO_LAZY_FETCH: '1' };
  const listing = await git.attempt(['cat-file', '--batch-all-objects', '--batch-check'], { env });
  if (!succeeded(listing)) return false;
  // One that a power cut left empty is listed without a size.
  const ids = listing.stdout.match(/^\w+(?= \w+ \d+$)/gm) ?? [];
  if (!ids.length) return true;

  const base = placeOf(worktree, 'pack');
  const input = `${ids.join('\n')}\n`;
  const packed = await git.attempt(['pack-objects', '-q', '--window=0', base], { env, input });
  if (!succeeded(packed)) return false;
  for (const name of packed.stdout.split('\n')) {
    if (!succeeded(await git.attempt([...UNPACK, `${base}-${name}.pack`]))) return false;
  }
  return true;
}

export async function takeLfsFiles(
  site: WorktreeSite,
  worktree: Worktree,
  files: string[],
): Promise<void> {
  for (const file of files.filter((name) => LFS_OBJECT.test(name))) {
    const [from, to] = [join(placeOf(worktree, 'privateDir'), file), join(site.commonDir, file)];
    if (await entryAt(to)) continue;
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(from)) hash.update(chunk as Buffer);
    if (hash.digest('hex') !== basename(file)) continue;
    const draft = join(placeOf(worktree, 'all'), randomUUID());
    await copyFile(from, draft);
    await mkdir(dirname(to), { recursive: true });
    await rename(draft, to);
  }
}
