import { spawn } from 'node:child_process';
import { fileError } from '../../domain/engine/errors.js';
import { packagePath } from '../system/places.js';
import { identify, type ProcessIdentity, signalProcess } from '../system/process-identity.js';
import { lockHolder } from '../system/process-lock.js';
import { Silence } from '../system/pulse.js';
import { Alarm } from './alarm.js';
import { jobResult, type JobResult, MARKER_PREFIX, pathOf } from './job-record.js';

const RUNNER = packagePath('dist', 'bundles', 'runner.cjs');
const POLL_MS = 500;
const SENT_FROM_OUTSIDE = ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP'];

type Environment = Record<string, string>;

interface Runner {
  process?: ProcessIdentity;
  hasEnded: boolean;
  /** Why it failed by itself, which a new runner would do too. */
  fault?: string;
  release(): void;
}

function startRunner(folder: string, env: Environment | undefined, onEnd: () => void): Runner {
  const child = spawn(process.execPath, [RUNNER, folder], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'pipe'],
    // Where Liza itself runs inside a job, its runners belong to that job's tree.
    env: Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) => name.startsWith(MARKER_PREFIX) || name.endsWith('LIBRARY_PATH'),
      ),
    ),
  });
  const runner: Runner = {
    process: child.pid ? identify(child.pid) : undefined,
    hasEnded: false,
    release() {
      child.unref();
      child.stderr?.destroy();
    },
  };
  const end = (fault?: string): void => {
    if (!runner.hasEnded) Object.assign(runner, { hasEnded: true, fault });
    onEnd();
  };
  let said = '';
  child.on('error', (error) => end(error.message));
  child.on('close', (code, signal) => {
    const isBlameless = code === 0 || SENT_FROM_OUTSIDE.includes(signal ?? '');
    end(isBlameless ? undefined : said.trim() || `it ended with ${signal ?? code}`);
  });
  // The streams are missing when the system is out of file descriptors.
  child.stderr?.on('data', (chunk) => (said += String(chunk)));
  // A runner that dies before it has read this is reported by 'close'.
  child.stdin?.on('error', () => undefined).end(env && JSON.stringify(env));
  return runner;
}

/** Waits for the result and keeps a working runner on the job. Without `env` it cannot start. */
export async function attach(
  folder: string,
  env: Environment | undefined,
  signal: AbortSignal,
): Promise<JobResult> {
  const alarm = new Alarm();
  alarm.watch(pathOf(folder, 'state'));
  signal.addEventListener('abort', alarm.ring);
  const silence = new Silence();
  let runner: Runner | undefined;
  try {
    for (;;) {
      const attendant =
        (await lockHolder(pathOf(folder, 'lock'))) ??
        (runner?.hasEnded ? undefined : runner?.process);
      const isUnattended = (runner?.hasEnded ?? true) && !attendant;
      const result = await jobResult(folder);
      if (result) return result;
      const frozen = silence.frozen(attendant, pathOf(folder, 'progress'));
      if (frozen) signalProcess(frozen, 'SIGKILL');
      if (isUnattended) {
        if (runner?.fault) {
          throw fileError(
            `The runner of ${folder} failed (${runner.fault}). ` +
              'Check that the folder is writable and the disk has room, then try again.',
          );
        }
        runner = startRunner(folder, env, alarm.ring);
      }
      signal.throwIfAborted();
      await alarm.pause(POLL_MS);
      signal.throwIfAborted();
    }
  } finally {
    signal.removeEventListener('abort', alarm.ring);
    alarm.close();
    runner?.release();
  }
}
