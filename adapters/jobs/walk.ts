import type { Stats } from 'node:fs';
import { lstat, readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';

// Files come and go under a working job, and one that cannot be read tells nothing.
const nothing = (): undefined => undefined;

export const realPathOf = (path: string): Promise<string | undefined> =>
  realpath(path).catch(nothing);

/** Visits all that is at or under `paths`. Inner links are not followed. */
export async function walk(
  paths: string[],
  visit: (path: string, stats: Stats) => void,
): Promise<void> {
  const pending = await Promise.all(paths.map(realPathOf));
  const enter = async (path: string | undefined): Promise<void> => {
    const stats = path && (await lstat(path).catch(nothing));
    if (!stats) return;
    visit(path, stats);
    if (!stats.isDirectory()) return;
    for (const name of (await readdir(path).catch(nothing)) ?? []) pending.push(join(path, name));
  };
  while (pending.length > 0) await Promise.all(pending.splice(-64).map(enter));
}
