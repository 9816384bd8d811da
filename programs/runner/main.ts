import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import {
  isLaunchOf,
  type JobEnding,
  jobResult,
  type JobSpec,
  pathOf,
  readLaunch,
} from '../../adapters/jobs/job-record.js';
import { runAfter } from '../../adapters/jobs/job.js';
import { listProcess, unlistProcess } from '../../adapters/jobs/process-list.js';
import { endTree } from '../../adapters/jobs/process-tree.js';
import { CannotStart } from '../../adapters/jobs/program.js';
import { JobProgress } from '../../adapters/jobs/progress.js';
import { launchCommand } from '../../adapters/jobs/wrapper.js';
import { loadPart } from '../../adapters/system/bundles.js';
import { createJson, readJson } from '../../adapters/system/files.js';
import { tryLock } from '../../adapters/system/process-lock.js';
import { keepPulse } from '../../adapters/system/pulse.js';
import { messageOf } from '../../domain/engine/errors.js';
import { decodeJson } from '../../domain/json.js';
import type * as Gateway from '../network/gateway.js';
import { isToldToStop, JobWatch } from './job-watch.js';
import { MailboxServer } from './mailbox-server.js';
import { DiskWatch, makeRoom } from './runaway-disk.js';
import { cutOutput } from './runaway-output.js';

// The detached process that sees one job to its result: `node runner.cjs FOLDER`, with the
// command's environment as JSON on stdin. It may be killed at any line; the next one goes on
// from the files. It starts for every run and check, so it imports no library.

const TERM_GRACE_MS = 2000;

async function run(folder: string): Promise<void> {
  // Undefined when the caller gave none, or died while it was writing.
  const env = decodeJson<Record<string, string>>(await text(process.stdin));
  // A spare runner can arrive after the job has ended, and even after its folder was deleted.
  if (await jobResult(folder)) return;
  if (!existsSync(pathOf(folder, 'spec'))) throw new Error('the job was deleted');
  // The lock is never released: this process's end does that.
  if (!(await tryLock(pathOf(folder, 'lock'))) || (await jobResult(folder))) return;
  // Read under the lock, because taking the lock would have made a deleted folder anew.
  const spec = await readJson<JobSpec>(pathOf(folder, 'spec'));
  if (!spec) throw new Error('the job was deleted');

  const finish = async (ending: JobEnding, started?: string): Promise<void> => {
    const ended = new Date().toISOString();
    await createJson(pathOf(folder, 'result'), { ending, started: started ?? ended, ended });
  };

  let launch = await readLaunch(folder);
  if (!launch && isToldToStop(folder, spec)) return finish({ type: 'stopped' });
  const progress = new JobProgress(pathOf(folder, 'progress'), launch ? 'resume' : 'begin');
  keepPulse(pathOf(folder, 'progress'));
  const mailboxServer =
    spec.mailbox &&
    (await MailboxServer.open(folder, pathOf(folder, 'mailbox'), spec.mailbox.caller, spec.cwd));
  if (env && spec.sandbox?.gateway)
    loadPart<typeof Gateway>('gateway').openGateway(spec.sandbox.gateway, env);
  const disks = await DiskWatch.open(folder, spec);
  const isOwnLaunch = !launch;
  if (!launch) {
    if (!env) return;
    try {
      launch = await launchCommand(folder, spec, env);
    } catch (error) {
      if (!(error instanceof CannotStart)) throw error;
      return finish({ type: 'not-started', reason: error.message });
    }
  }

  if (spec.processList) await listProcess(spec.processList, { job: folder, launch });
  const jobWatch = new JobWatch({ folder, spec, launch, progress, disks, mailboxServer });
  const { ending, wasSeenAlive } = await jobWatch.waitForEnding();
  await endTree(launch, { graceMs: TERM_GRACE_MS, wasSeenAlive: wasSeenAlive || isOwnLaunch });
  if (!isLaunchOf(folder, launch)) return;
  if (ending.type === 'runaway' && ending.of === 'output') await cutOutput(folder);
  if (ending.type === 'runaway' && ending.of === 'disk') await makeRoom(spec, launch.started);
  await mailboxServer?.answerWaiting();
  await runAfter(folder, spec, env);
  await finish(ending, launch.started);
  // An agent stays on it until a worker has read what it cost.
  if (spec.processList && !spec.mailbox) await unlistProcess(spec.processList, launch.command);
}

// The caller, who reads stderr, may be long gone.
process.stderr.on('error', () => undefined);
run(process.argv[2] ?? '').then(
  () => process.exit(0),
  (error: unknown) => process.stderr.write(messageOf(error), () => process.exit(1)),
);
