import { realPathOf, walk } from './walk.js';

const CLOCK_SLACK_MS = 2000;

/** The wall time of the latest change at or under `paths`, or 0. */
export async function latestChange(paths: string[], except: string): Promise<number> {
  const ignored = await realPathOf(except);
  let latest = 0;
  // ctime, because tools set mtime to whatever they like.
  await walk(paths, (path, { ctimeMs }) => {
    if (path !== ignored && ctimeMs < Date.now() + CLOCK_SLACK_MS)
      latest = Math.max(latest, ctimeMs);
  });
  return latest;
}
