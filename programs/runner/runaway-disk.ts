import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { LEAST_ROOM, roomOn, type Room } from '../../adapters/system/disk.js';
import { isInside } from '../../adapters/system/places.js';
import type { JobSpec, Runaway } from '../../adapters/jobs/job-record.js';
import { walk } from '../../adapters/jobs/walk.js';
import { flood } from './runaway-output.js';
import { inWords, MB } from './size.js';

const MEASURES = ['bytes', 'files'] as const;
const AMPLE: Room = { bytes: 1024 * MB, files: 50_000 };
const BLOCK_BYTES = 512;
// File systems take their times from a coarser clock.
const CLOCK_SLACK_MS = 20;
const FLOOD_LOOKS = 2;
// A service's stop command may need its small files.
const LARGE_FILE_BYTES = 64 * 1024;

interface Job {
  started: string;
  outputBytes: number;
  hasFailed: boolean;
}

interface Disk {
  device: number;
  path: string;
  /** What it had free when the job began. */
  before: Room;
  /** What it had free when the job was last found blameless. */
  cleared?: Room;
}

/** Low enough that a job on a crowded disk can use most of what there is. */
const reserveOf = ({ before }: Disk, measure: keyof Room): number =>
  Math.max(LEAST_ROOM[measure], Math.min(AMPLE[measure], before[measure] / 10));

function filling(measure: keyof Room, written: number, fullest: string): Runaway {
  const what =
    measure === 'bytes' ? `${inWords(written)} of files` : `${Math.round(written)} files`;
  return {
    type: 'runaway',
    of: 'disk',
    reason: `was filling the disk with ${what} (most of all in ${fullest})`,
  };
}

/** Finds a job that is filling a disk. What other programs write is not held against it. */
export class DiskWatch {
  private looksWithoutRoom = 0;

  private constructor(
    private readonly folders: string[],
    /** The first holds the job's output. */
    private readonly disks: Disk[],
  ) {}

  /** For before the job starts, which can fill a small disk sooner than it is looked at. */
  static async open(job: string, { cwd, scratch = [] }: JobSpec): Promise<DiskWatch> {
    const folders = [job, ...scratch, ...(scratch.some((it) => isInside(cwd, it)) ? [] : [cwd])];
    const disks = new Map<number, Disk>();
    for (const path of folders) {
      const before = await roomOn(path);
      const device = before && statSync(path, { throwIfNoEntry: false })?.dev;
      if (before && device !== undefined) disks.set(device, { device, path, before });
    }
    return new DiskWatch(folders, [...disks.values()]);
  }

  async look({ started, outputBytes, hasFailed }: Job): Promise<Runaway | undefined> {
    for (const disk of this.disks) {
      const room = await roomOn(disk.path);
      const measure = MEASURES.find((each) => room && room[each] < reserveOf(disk, each));
      if (!room || !measure) continue;
      const taken = disk.before[measure] - room[measure];
      if (taken <= LEAST_ROOM[measure]) continue;
      if (disk === this.disks[0] && measure === 'bytes' && outputBytes > taken / 2) {
        // Output is cut afterwards, so within its own limit it may take all the room for a moment.
        this.looksWithoutRoom = room.bytes < MB ? this.looksWithoutRoom + 1 : 0;
        if (this.looksWithoutRoom > (hasFailed ? 0 : FLOOD_LOOKS)) return flood(outputBytes);
      } else if (room[measure] < (disk.cleared?.[measure] ?? Infinity) / 2) {
        // The walk is dear, so it is repeated only when half of the rest has gone.
        const { written, fullest } = await this.writtenOn(disk, measure, started);
        if (written >= taken / 2) return filling(measure, written, fullest);
        disk.cleared = room;
      }
    }
    return undefined;
  }

  private async writtenOn(
    { device }: Disk,
    measure: keyof Room,
    started: string,
  ): Promise<{ written: number; fullest: string }> {
    const since = Date.parse(started) - CLOCK_SLACK_MS;
    const byFolder = new Map<string, number>();
    let [written, fullest] = [0, ''];
    await walk(this.folders, (path, stats) => {
      if (stats.dev !== device || stats.ctimeMs < since) return;
      const names = stats.isDirectory() ? 1 : Math.max(1, stats.nlink);
      const amount = (measure === 'bytes' ? stats.blocks * BLOCK_BYTES : 1) / names;
      const inFolder = (byFolder.get(dirname(path)) ?? 0) + amount;
      written += amount;
      if (inFolder > (byFolder.get(fullest) ?? 0)) fullest = dirname(path);
      byFolder.set(dirname(path), inFolder);
    });
    return { written, fullest };
  }
}

/** Deletes the large files that an ended job wrote in its scratch folders. */
export async function makeRoom({ scratch = [] }: JobSpec, started: string): Promise<void> {
  const large: string[] = [];
  await walk(scratch, (path, stats) => {
    const isNew = stats.ctimeMs >= Date.parse(started);
    if (isNew && stats.isFile() && stats.size >= LARGE_FILE_BYTES) large.push(path);
  });
  for (const path of large) await rm(path).catch(() => undefined);
}
