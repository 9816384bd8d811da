import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../domain/engine/errors.js';

/** A pid alone is not enough: the system reuses it, above all after a reboot. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

let bootId: string | undefined;

function startOnLinux(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    bootId ??= readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    const [state, threads, started] = [fields[0], Number(fields[17]), fields[19]];
    // The first thread turns zombie while the others still hold the files and ports.
    const hasEnded = (state === 'Z' || state === 'X') && threads <= 1;
    return hasEnded ? undefined : `${bootId}:${started}`;
  } catch (error) {
    // Where /proc hides other users' processes, a pid that is refused is no longer ours.
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EPERM', 'EACCES')) return undefined;
    throw error;
  }
}

function startFromPs(pid: number): string | undefined {
  const { stdout, error, signal } = spawnSync(
    '/bin/ps',
    ['-o', 'stat=,lstart=', '-p', String(pid)],
    {
      encoding: 'utf8',
      env: { LC_ALL: 'C', TZ: 'UTC' },
    },
  );
  // No answer must not read as "ended", which would hand a living holder's lock to another.
  if (error || signal) throw error ?? new Error(`ps was ended by ${signal}.`);
  const [state, ...start] = stdout.trim().split(/\s+/);
  return state && !state.startsWith('Z') ? start.join(' ') : undefined;
}

/** Undefined for a process that has ended, reaped or not. */
export function identify(pid: number): ProcessIdentity | undefined {
  const started = process.platform === 'linux' ? startOnLinux(pid) : startFromPs(pid);
  return started === undefined ? undefined : { pid, started };
}

export const isAlive = ({ pid, started }: ProcessIdentity): boolean =>
  identify(pid)?.started === started;

export function signalProcess(target: ProcessIdentity, signal: NodeJS.Signals): void {
  try {
    if (isAlive(target)) process.kill(target.pid, signal);
  } catch (error) {
    if (!hasCode(error, 'ESRCH')) throw error;
  }
}

/** Asks the process to end, kills it after `graceMs`, and returns once it is gone. */
export async function endProcess(target: ProcessIdentity, graceMs: number): Promise<void> {
  const killAt = Date.now() + graceMs;
  signalProcess(target, 'SIGTERM');
  while (isAlive(target)) {
    if (Date.now() >= killAt) signalProcess(target, 'SIGKILL');
    await sleep(20);
  }
}
