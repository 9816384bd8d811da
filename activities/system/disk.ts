import { statfs } from 'node:fs/promises';
import { hasCode, messageOf } from '../../domain/errors.js';

const LEAST_FREE_BYTES = 20 * 1024 * 1024;

/** The first of these folders whose disk is too full to work on. */
export async function fullDisk(folders: string[]): Promise<string | undefined> {
  for (const folder of folders) {
    const stats = await statfs(folder).catch(() => undefined);
    if (stats?.blocks && stats.bavail * stats.bsize < LEAST_FREE_BYTES) return folder;
  }
  return undefined;
}

export const isDiskFull = (error: unknown): boolean =>
  hasCode(error, 'ENOSPC', 'EDQUOT') ||
  /ENOSPC|No space left on device|Disk quota exceeded/i.test(messageOf(error));

/** A run on a full disk would be paid for and lose its work, and a check would fail falsely. */
export async function assertRoom(folders: string[]): Promise<void> {
  const full = await fullDisk(folders);
  if (full) throw new Error(`No space left on device: ${full}`);
}
