import { lstatSync, type Stats } from 'node:fs';
import { chmod, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../domain/engine/errors.js';
import { soon, unlessMissing } from './files.js';

/** The path in a line of `ls-files --stage` or `ls-tree`. */
export const pathOfEntry = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);

/** `a/b/c` lies in `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, depth) => names.slice(0, depth + 1).join('/'));
}

/** All the folders that these lie in. Most files share theirs, so each is taken apart once. */
export const foldersHolding = (paths: readonly string[]): Set<string> =>
  new Set(
    [...new Set(paths.map((path) => path.slice(0, path.lastIndexOf('/') + 1)))].flatMap(
      foldersAbove,
    ),
  );

/** For a message: quoted, so that a name stays text, and no more than a person will read. */
export function namePaths(paths: readonly string[]): string {
  const named = paths.slice(0, 10).map((path) => JSON.stringify(path));
  const more = paths.length - named.length;
  return named.join(', ') + (more ? ` and ${more} more` : '');
}

/** What is at `path` itself: a symbolic link is not followed. */
export const entryAt = (path: string): Promise<Stats | undefined> =>
  unlessMissing(soon(() => lstatSync(path, { throwIfNoEntry: false })));

export async function makeFoldersWritable(folder: string): Promise<void> {
  const stats = await entryAt(folder);
  if (!stats?.isDirectory()) return;
  // An `rm` that has failed in one folder goes on removing the others.
  if ((stats.mode & 0o700) !== 0o700) await unlessMissing(chmod(folder, stats.mode | 0o700));
  for (const entry of (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? []) {
    if (entry.isDirectory()) await makeFoldersWritable(join(folder, entry.name));
  }
}

/** Also removes read-only folders, such as Go's module cache. */
export async function removePath(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  try {
    if (await entryAt(path)) await remove();
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM')) throw error;
    await makeFoldersWritable(path);
    await remove();
  }
}

/** Removes every link and pipe under `folder`, so that what is left is safe to read. Lists it. */
export async function keepPlainFiles(folder: string): Promise<string[]> {
  await chmod(folder, 0o700);
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isFile()) files.push(entry.name);
    else if (!entry.isDirectory()) await removePath(path);
    else for (const inner of await keepPlainFiles(path)) files.push(`${entry.name}/${inner}`);
  }
  return files;
}
