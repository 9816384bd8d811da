import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileError, messageOf } from '../../domain/engine/errors.js';
import { createJson } from '../system/files.js';
import { isAlive, type ProcessIdentity } from '../system/process-identity.js';
import { lockHolder } from '../system/process-lock.js';
import { attach } from './attach.js';
import { jobResult, type JobResult, type JobSpec, pathOf, readLaunch } from './job-record.js';
import { endTree } from './process-tree.js';
import { recordedEnding } from './wrapper.js';

export { jobResult, type JobEnding, type JobResult, type JobSpec } from './job-record.js';

const RUNNER_PATIENCE_MS = 4000;

type JobFiles = Record<'job' | 'stdout' | 'stderr' | 'mailbox', string>;

export const jobFiles = (folder: string): JobFiles => ({
  job: resolve(folder),
  stdout: pathOf(resolve(folder), 'stdout'),
  stderr: pathOf(resolve(folder), 'stderr'),
  mailbox: pathOf(resolve(folder), 'mailbox'),
});

async function storeSpec(folder: string, spec: JobSpec): Promise<void> {
  if (existsSync(pathOf(folder, 'spec'))) return;
  try {
    await mkdir(pathOf(folder, 'state'), { recursive: true });
    await createJson(pathOf(folder, 'spec'), {
      ...spec,
      cwd: resolve(spec.cwd),
      stopFile: resolve(spec.stopFile),
      lifeSigns: spec.lifeSigns?.map((path) => resolve(path)),
      // JSON has no Infinity.
      deadlineMs: Math.min(spec.deadlineMs, Number.MAX_SAFE_INTEGER),
    });
  } catch (error) {
    throw fileError(
      `Cannot write to ${folder} (${messageOf(error)}). Free some disk space or mend its permissions.`,
      { cause: error },
    );
  }
}

/**
 * Starts the job, or attaches to the one in `folder`: its command starts at most once, and the
 * first spec wins. `signal` ends only the waiting. `env` never reaches the disk.
 */
export async function runJob(
  folder: string,
  spec: JobSpec,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<JobResult> {
  signal.throwIfAborted();
  await storeSpec(folder, spec);
  return attach(resolve(folder), env, signal);
}

/** A job of its own, so that it has a deadline and runs once. No stop keeps it from running. */
export async function runAfter(
  folder: string,
  { after, cwd, sandbox }: JobSpec,
  env?: Record<string, string>,
): Promise<void> {
  if (!after) return;
  const own = pathOf(folder, 'after');
  const spec = {
    ...{ command: after.command, deadlineMs: after.deadlineMs, cwd, mergeOutput: true },
    stopFile: resolve(own, 'stop'),
    sandbox: sandbox && { command: after.sandbox ?? sandbox.command },
  };
  await runJob(own, spec, env ?? after.env, new AbortController().signal);
}

export const hasStarted = async (folder: string): Promise<boolean> =>
  (await readLaunch(folder)) !== undefined;

/** The job's own command, while it lives. */
export async function liveProcess(folder: string): Promise<ProcessIdentity | undefined> {
  const launch = await readLaunch(folder);
  return launch && isAlive(launch.command) ? launch.command : undefined;
}

/** Ends a live job's whole tree and waits, with or without a live runner. */
export async function endJob(folder: string): Promise<void> {
  if (await jobResult(folder)) return;
  if (!(await lockHolder(pathOf(folder, 'lock'))) && !(await hasStarted(folder))) return;
  try {
    if (!recordedEnding(folder)) await writeFile(pathOf(folder, 'end'), '');
    await attach(resolve(folder), undefined, AbortSignal.timeout(RUNNER_PATIENCE_MS));
  } catch {
    // The runner is frozen, or the disk is too full for one. A later runner writes the result.
    const launch = await readLaunch(folder);
    if (launch) await endTree(launch, { graceMs: 500 });
  }
}
