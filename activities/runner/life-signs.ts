import { lstat, readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';

const CLOCK_SLACK_MS = 2000;

// Files come and go under a working agent, and one that cannot be read is no sign of anything.
const nothing = (): undefined => undefined;

/** The wall time of the latest change at or under `paths`, or 0. Inner links are not followed. */
export async function latestChange(paths: string[], except: string): Promise<number> {
  const ignored = await realpath(except).catch(nothing);
  const pending = await Promise.all(paths.map((path) => realpath(path).catch(nothing)));
  let latest = 0;
  const visit = async (path: string | undefined): Promise<void> => {
    if (path === undefined || path === ignored) return;
    const stats = await lstat(path).catch(nothing);
    if (!stats) return;
    // ctime, because tools set mtime to whatever they like.
    if (stats.ctimeMs < Date.now() + CLOCK_SLACK_MS) latest = Math.max(latest, stats.ctimeMs);
    if (!stats.isDirectory()) return;
    for (const name of (await readdir(path).catch(nothing)) ?? []) pending.push(join(path, name));
  };
  while (pending.length > 0) await Promise.all(pending.splice(-64).map(visit));
  return latest;
}
