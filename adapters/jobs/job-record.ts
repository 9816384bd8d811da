import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Measure } from '../../domain/engine/budget/spend.js';
import { hasCode } from '../../domain/engine/errors.js';
import type { Caller } from '../../domain/requests/agent-request.js';
import type { GatewaySpec } from '../../programs/network/gateway.js';
import type { MeterSpec } from '../runs/meter.js';
import { readJson } from '../system/files.js';
import type { ProcessIdentity } from '../system/process-identity.js';

export interface JobSpec {
  command: string[];
  cwd: string;
  /** Delivered from a file, then EOF. Without it, stdin is at EOF from the start. */
  stdin?: string;
  /** Its existence means stop, even before the start. */
  stopFile: string;
  deadlineMs: number;
  idleMs?: number;
  /** Marks a line on stderr after which silence is a wait to retry, which is cut short. */
  retryNotice?: string;
  /** `timeMs` is counted like the deadline, and `until` by the calendar. */
  budget?: { timeMs?: number; until?: string; meter?: MeterSpec };
  /** The folder of the CLI's own records, where only they tell its usage as it goes. */
  sessionLogs?: string;
  /** Files or folders whose changes count as life, as do output and mailbox requests. */
  lifeSigns?: string[];
  /** Folders that it writes and that hold nobody's work. If it fills a disk, room is made there. */
  scratch?: string[];
  /** The memory that there is. By default, the machine's or its cgroup's. */
  memoryBytes?: number;
  /** The list of processes that holds it while it runs. */
  processList?: string;
  /** Sends stderr into stdout. */
  mergeOutput?: boolean;
  /** `command` goes before the job's own. The runner serves the gateway. */
  sandbox?: { command: string[]; gateway?: GatewaySpec };
  mailbox?: { caller: Caller; closingGraceMs: number };
  /** Runs first, in the same sandbox. It keeps the command from starting by a NOT_READY line on stderr. */
  before?: string[];
  /** Runs once the job's processes are gone. `env` is for a runner that was given none. */
  after?: {
    command: string[];
    deadlineMs: number;
    env: Record<string, string>;
    sandbox?: string[];
  };
}

/** It took too much of the machine. */
export interface Runaway {
  type: 'runaway';
  of: 'output' | 'memory' | 'disk';
  /** Ends the sentence "It was ended because it …". */
  reason: string;
}

export type JobEnding =
  | { type: 'exited'; code: number }
  /** Died by a signal that Liza did not send, or vanished, as in a reboot. */
  | { type: 'killed' }
  | { type: 'stopped' }
  | { type: 'deadline' }
  | { type: 'idle'; wasRetrying?: true }
  /** With no measure, its `until` has come. */
  | { type: 'spent'; measure?: Measure }
  /** Sent its closing request, then did not exit within the grace. */
  | { type: 'lingered' }
  | Runaway
  | { type: 'not-started'; reason: string; wasNotReady?: true; wasSandbox?: true };

export interface JobResult {
  ending: JobEnding;
  /** ISO times. */
  started: string;
  ended: string;
}

/** Creating this record is what lets the command run, so there is at most one start. */
export interface LaunchRecord {
  command: ProcessIdentity;
  /** The shell that waits for the command. It leads the job's session and process group. */
  wrapper: ProcessIdentity;
  /** The name of a variable that every process of this job inherits. */
  marker: string;
  started: string;
}

export const MARKER_PREFIX = 'LIZA_JOB_';
/** The reason follows, URL-encoded. */
export const NOT_READY = 'not-ready: ';

// `state/` is watched, so what changes all the time stays out of it.
const PLACES = {
  spec: 'spec.json',
  stdin: 'stdin',
  stdout: 'stdout',
  stderr: 'stderr',
  mailbox: 'mailbox',
  after: 'after',
  lock: 'runner',
  progress: 'progress.json',
  state: 'state',
  launch: 'state/launch.json',
  exit: 'state/exit',
  end: 'state/end',
  result: 'state/result.json',
};

export const pathOf = (folder: string, place: keyof typeof PLACES): string =>
  join(folder, PLACES[place]);

export const readLaunch = (folder: string): Promise<LaunchRecord | undefined> =>
  readJson(pathOf(folder, 'launch'));

/** False once the job's folder is deleted, even if another job has been started there since. */
export function isLaunchOf(folder: string, { marker }: LaunchRecord): boolean {
  try {
    return readFileSync(pathOf(folder, 'launch'), 'utf8').includes(marker);
  } catch (error) {
    return !hasCode(error, 'ENOENT', 'ENOTDIR');
  }
}

export const jobResult = (folder: string): Promise<JobResult | undefined> =>
  readJson(pathOf(folder, 'result'));
