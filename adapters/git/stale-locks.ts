import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// Git holds a ref's lock for milliseconds.
const STALE_AFTER_MS = 10_000;

/** Removes the locks that a killed git left on refs that only Liza writes. */
export async function clearStaleLocks(gitDir: string, refs: string[]): Promise<void> {
  for (const ref of refs) {
    const lock = join(gitDir, `${ref}.lock`);
    const stats = await stat(lock).catch(() => undefined);
    if (!stats) continue;
    if (Date.now() - stats.mtimeMs < STALE_AFTER_MS) await sleep(STALE_AFTER_MS);
    const later = await stat(lock).catch(() => undefined);
    if (later?.mtimeMs === stats.mtimeMs) await rm(lock, { force: true });
  }
}
