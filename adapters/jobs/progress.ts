import { closeSync, constants, openSync, readFileSync, writeSync } from 'node:fs';
import type { JobEnding } from './job-record.js';

export const TICK_MS = 200;
const RECORD_BYTES = 2048;

interface Clocks {
  usedMs: number;
  /** Awake time since `lastLife`, which is a wall time. */
  quietMs: number;
  lastLife: number;
  outputBytes: number;
  /** Awake time since the closing request. */
  closedMs: number;
  /** Kept from before the first signal, so that the next runner does not blame someone else. */
  ending?: JobEnding;
}

export function readClocks(path: string): Clocks | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Clocks;
  } catch {
    // It is not flushed, so a power cut can empty it; the command is then gone as well.
    return undefined;
  }
}

/** A job's clocks. They count only time in which a runner was awake, and outlive the runner. */
export class JobProgress {
  readonly clocks: Clocks;
  private lastTick?: number;

  constructor(
    private readonly path: string,
    mode: 'begin' | 'resume',
  ) {
    const fresh = { usedMs: 0, quietMs: 0, lastLife: Date.now(), outputBytes: 0, closedMs: 0 };
    this.clocks = (mode === 'resume' && readClocks(path)) || fresh;
    this.save(constants.O_CREAT);
  }

  tick(isClosed: boolean): void {
    const now = performance.now();
    // A tick that comes far too late means a sleep or a freeze, which is not the agent's time.
    const awakeMs = Math.min(now - (this.lastTick ?? now), 2 * TICK_MS);
    this.lastTick = now;
    this.clocks.usedMs += awakeMs;
    this.clocks.quietMs += awakeMs;
    if (isClosed) this.clocks.closedMs += awakeMs;
  }

  /** For life at a past `time`, any sleep since the last life is still left out of the quiet. */
  noteLife(time?: number): void {
    const { clocks } = this;
    clocks.quietMs = time ? Math.max(0, clocks.quietMs - (time - clocks.lastLife)) : 0;
    clocks.lastLife = time ?? Date.now();
  }

  /** Overwrites in place at a fixed size, which most disks allow even when full. */
  save(openFlags = 0): void {
    try {
      const file = openSync(this.path, constants.O_WRONLY | openFlags);
      try {
        writeSync(file, JSON.stringify(this.clocks).padEnd(RECORD_BYTES));
      } finally {
        closeSync(file);
      }
    } catch {
      // The limits still hold in memory, and giving up here would leave the command unwatched.
    }
  }
}
