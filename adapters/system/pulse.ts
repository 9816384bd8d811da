import { statSync } from 'node:fs';
import { utimes } from 'node:fs/promises';

export const FROZEN_AFTER_S = 30;
const PULSE_MS = 3000;
const LONGEST_GAP_MS = 1500;

/** Touches `path` for as long as this process runs. That needs no room on the disk. */
export function keepPulse(path: string): void {
  const touch = (): Promise<void> => utimes(path, new Date(), new Date());
  setInterval(() => void touch().catch(() => undefined), PULSE_MS).unref();
}

/**
 * Times another process's silence, by looks at most a second apart. A longer gap counts little:
 * the machine slept or is overloaded, and the other had no more time than this one.
 */
export class Silence {
  private last?: { sign: unknown; at: number; ms: number };

  /** For how many seconds `sign` has stayed the same. */
  seconds(sign?: unknown): number {
    const [last, at] = [this.last, performance.now()];
    const ms = last && last.sign === sign ? last.ms + Math.min(at - last.at, LONGEST_GAP_MS) : 0;
    this.last = { sign, at, ms };
    return ms / 1000;
  }

  /** Gives the process back if it has stopped touching `path`. */
  frozen<Watched extends { pid: number }>(
    watched: Watched | undefined,
    path: string,
  ): Watched | undefined {
    const pulse = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    const seconds = this.seconds(`${watched?.pid} ${pulse}`);
    return seconds >= FROZEN_AFTER_S ? watched : undefined;
  }
}
