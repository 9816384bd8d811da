import { statfs } from 'node:fs/promises';
import { hasCode, messageOf } from '../../domain/engine/errors.js';

export type Room = Record<'bytes' | 'files', number>;

export const LEAST_ROOM: Room = { bytes: 20 * 1024 * 1024, files: 200 };

/** What a folder's disk has free. A file system that keeps no count reports a total of none. */
export async function roomOn(folder: string): Promise<Room | undefined> {
  const stats = await statfs(folder).catch(() => undefined);
  if (!stats?.blocks) return undefined;
  return { bytes: stats.bavail * stats.bsize, files: stats.files ? stats.ffree : Infinity };
}

/** The first of these folders whose disk is too full to work on. */
export async function fullDisk(folders: string[]): Promise<string | undefined> {
  for (const folder of folders) {
    const room = await roomOn(folder);
    if (room && (room.bytes < LEAST_ROOM.bytes || room.files < LEAST_ROOM.files)) return folder;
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

const LOOK_MS = 1000;
// In memory, because at that moment nothing can be written.
const starved = new Set<string>();

/**
 * Waits for a job, and says whether a disk was full at some time during it. Its end is too late
 * to look: a job's result is only written once there is room again.
 */
export async function watchingRoom<Result>(
  job: string,
  folders: string[],
  work: Promise<Result>,
): Promise<Result & { wasStarved: boolean }> {
  const look = async (): Promise<void> => {
    if (await fullDisk(folders)) starved.add(job);
  };
  const timer = setInterval(() => void look(), LOOK_MS);
  try {
    return { ...(await work.finally(look)), wasStarved: starved.has(job) };
  } finally {
    clearInterval(timer);
  }
}
