import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { DefaultLogger } from '@temporalio/worker';
import { startGitFromShells } from '../adapters/git/git.js';
import {
  endOrphans,
  listSelf,
  processListOf,
  unlistProcess,
} from '../adapters/jobs/process-list.js';
import type { Project } from '../adapters/project/project.js';
import {
  anyWorker,
  failureFile,
  homeGoneNotice,
  isThisTheWorker,
  pidFile,
  supervisorLock,
  wantedFile,
  workerLock,
} from '../adapters/project/worker-presence.js';
import { noteEvent } from '../adapters/store/events.js';
import { keepUntold, reportMending } from '../adapters/store/notices.js';
import { writeText } from '../adapters/system/files.js';
import { endProcess } from '../adapters/system/process-identity.js';
import { lockHolder, tryLock } from '../adapters/system/process-lock.js';
import { keepPulse } from '../adapters/system/pulse.js';
import { messageOf, serverError } from '../domain/engine/errors.js';
import { tellCommandSpend, watchCommandSpend } from './command-spend.js';
import { ownDetails } from './control.js';
import { createWorkers } from './create-workers.js';
import { jsonLog, type Log, wantsJsonLog } from './json-log.js';
import { installRuntime } from './metrics.js';
import { Notifying } from './notifying.js';
import { deliverPendingStop, startProject, watchProject, watchServer } from './project-workflow.js';
import { disownIfRolledBack } from './rollback.js';
import { connectClient } from './server/connection.js';
import { stopServer } from './server/embedded.js';
import { tendServer } from './server/tending.js';
import { signingKey } from './signing/key.js';
import { Registry } from './signing/registry.js';
import { type Ending, upkeep, type UpkeepOptions, type WorkerOptions } from './upkeep.js';

const DRAIN_MS = 1500;

async function serve(
  project: Project,
  options: UpkeepOptions,
  asked: AbortSignal,
): Promise<Ending> {
  const done = new AbortController();
  const shutdown = AbortSignal.any([asked, done.signal]);
  setMaxListeners(0, shutdown);
  const endpoint = await tendServer(project, options.say);
  const link = {
    project,
    endpoint,
    registry: new Registry(project, await connectClient(endpoint)),
  };
  if (await disownIfRolledBack(link)) await startProject(link);
  await deliverPendingStop(link);
  // Before the project can grant a run.
  await tellCommandSpend(link);
  const workers = await createWorkers(link, shutdown);
  void watchProject(link, shutdown);
  void watchCommandSpend(link, shutdown);
  void watchServer(link, shutdown);
  const running = Promise.all(workers.map((worker) => worker.run()));
  await rm(failureFile(project), { force: true });
  options.say(`The worker for ${project.root} is running, on ${endpoint.address}.`);
  try {
    const broken = running.then((): Ending => 'server-moved');
    return await Promise.race([upkeep(project, endpoint, options, shutdown), broken]);
  } finally {
    done.abort();
    for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
    // Whatever is cut off here is safe to do again.
    await Promise.race([running.catch(() => undefined), sleep(DRAIN_MS)]);
  }
}

async function serveToTheEnd(
  project: Project,
  options: WorkerOptions,
  asked: AbortSignal,
): Promise<Ending> {
  const notifying = new Notifying(project, options.say);
  let fault: string | undefined;
  try {
    for (;;) {
      const ending = await serve(project, { ...options, notifying }, asked);
      if (ending !== 'server-moved') return ending;
    }
  } catch (error) {
    // One failure is the supervisor's to mend. A person hears of several in a row.
    if (options.foreground || existsSync(failureFile(project))) fault = messageOf(error);
    throw error;
  } finally {
    await notifying.close(fault);
  }
}

/** It touches none of the worker's files, which may by now be the next one's. */
async function leaveDeletedHome(project: Project, say: Log): Promise<void> {
  const detail = homeGoneNotice();
  say(detail);
  if (existsSync(project.store)) {
    const event = { key: `home-deleted@${Date.now()}`, action: 'home_deleted', detail };
    await noteEvent(project, event).catch(() => undefined);
  }
  await endOrphans(processListOf(project));
  await stopServer(anyWorker);
}

/** Runs the project's worker in this process. The caller exits when it returns. */
export async function runWorker(project: Project, given: WorkerOptions): Promise<void> {
  const say: Log = wantsJsonLog() ? await jsonLog(project) : (line) => given.say(line);
  const options = { ...given, say };
  reportMending(project, (line) => {
    say(line);
    keepUntold(project, line);
  });
  // A damaged key is replaced now: a process that has read one keeps it.
  signingKey();
  const release = await tryLock(workerLock(project), ownDetails(project, options.foreground));
  if (!release) {
    if (!options.foreground) return;
    throw serverError('This project has a worker already. End it with liza down.');
  }
  await writeText(pidFile(project), `${process.pid}\n`);
  keepPulse(pidFile(project));
  await listSelf(processListOf(project), workerLock(project));

  startGitFromShells();
  const asked = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT'] as const) process.on(signal, () => asked.abort());
  installRuntime(project, say, {
    logger: new DefaultLogger('WARN', ({ level, message, meta }) => {
      const error: unknown = meta?.error;
      // Both are in the order of things, and the log's last lines are shown when a start fails.
      if (/^No \w+ registered/.test(message) || (error && asked.signal.aborted)) return;
      say(error instanceof Error ? `${message}: ${error.stack}` : message, {
        level: level.toLowerCase(),
      });
    }),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
    shutdownSignals: [],
  });

  const ending = await serveToTheEnd(project, options, asked.signal);
  if (!(await isThisTheWorker(project))) return leaveDeletedHome(project, say);
  options.say(`The worker has ended (${ending}).`);

  const isForGood = ending !== 'asked' || options.foreground;
  if (isForGood) {
    await rm(wantedFile(project), { force: true });
    const supervisor = await lockHolder(supervisorLock(project));
    if (supervisor && !options.foreground) await endProcess(supervisor, DRAIN_MS);
  }
  await rm(pidFile(project), { force: true });
  await unlistProcess(processListOf(project), process);
  await release();
  if (isForGood) await stopServer(anyWorker);
}
