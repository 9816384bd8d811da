import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { hasStarted, liveProcess } from '../../adapters/jobs/job.js';
import { stopFileOf } from '../../adapters/store/step-folder.js';
import type { Site } from '../../adapters/runs/step.js';
import { listFolder, readJson, writeJson } from '../../adapters/system/files.js';

interface Turn {
  job: string;
  exclusive: boolean;
}

// First come, first served: while an exclusive check waits, no later check starts.
const line = pLimit(1);
/** By slot, the job that this process has let in and that may not have started yet. */
const admitted = new Map<number, string>();

/**
 * Waits until the check may run beside those that are running. Turns are on disk, because a check
 * outlives the worker that started it.
 */
export async function awaitTurn(site: Site, turn: Turn): Promise<void> {
  const folder = join(site.project.home, 'turns');
  const isStopped = (): boolean => existsSync(stopFileOf(site.folder));
  admitted.delete(site.slot);
  if (await hasStarted(turn.job)) return;

  async function isBlocked(): Promise<boolean> {
    for (const slot of (await listFolder(folder)).filter((name) => /^\d+$/.test(name))) {
      const other = await readJson<Turn>(join(folder, slot));
      if (!other || !(other.exclusive || turn.exclusive)) continue;
      if (admitted.get(Number(slot)) === other.job || (await liveProcess(other.job))) return true;
    }
    return false;
  }
  let hasTurn = false;
  const waiting = line(async () => {
    while (!isStopped() && (await isBlocked())) await sleep(50, undefined, { signal: site.signal });
    if (isStopped()) return;
    await writeJson(join(folder, String(site.slot)), turn);
    admitted.set(site.slot, turn.job);
  }).finally(() => (hasTurn = true));
  // A stop must not wait its turn.
  while (!hasTurn && !isStopped()) await Promise.race([waiting, sleep(200)]);
  if (hasTurn) await waiting;
}

export const endTurn = ({ slot }: Site): void => void admitted.delete(slot);
