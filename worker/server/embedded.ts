import { rm } from 'node:fs/promises';
import { isDiskFull } from '../../adapters/system/disk.js';
import { endProcess, isAlive } from '../../adapters/system/process-identity.js';
import { lockHolder, withLock } from '../../adapters/system/process-lock.js';
import {
  fileError,
  hasCode,
  LizaError,
  messageOf,
  serverError,
} from '../../domain/engine/errors.js';
import type { Say } from './binary.js';
import { blamesDatabase, hasMetDamage, setDatabaseAside } from './database.js';
import { currentEndpoint, embeddedEndpoint, type Endpoint, externalEndpoint } from './endpoint.js';
import { logPath, readLog, trimLog } from './log.js';
import { makeReady } from './readiness.js';
import { pidPath, readRecord, serverPath, type ServerRecord, writeRecord } from './record.js';

const STOP_GRACE_MS = 3000;
const START_ATTEMPTS = 3;

const lockPath = (): string => serverPath('lock');

async function end(server: ServerRecord): Promise<void> {
  await endProcess(server.process, STOP_GRACE_MS);
  await rm(pidPath(), { force: true });
}

function fixFor(log: string): string {
  if (/disk is full|no space left/i.test(log)) return 'Free some disk space, then try again.';
  return (
    'Mend what the log names, or set LIZA_TEMPORAL_BIN to a working temporal CLI, or set ' +
    'TEMPORAL_ADDRESS to a server that is already running.'
  );
}

function startFailure(reason: string, log: string): LizaError {
  const lines = log.split('\n').filter((line) => line.trim());
  // A crash ends on a long stack trace, and usage text may follow an error.
  const cause = lines.find((line) => /^(error|panic|fatal error):/i.test(line));
  const shown = new Set([...(cause ? [cause] : []), ...lines.slice(-5)]);
  const message = [
    `The Temporal server ${reason}. ${shown.size ? `From ${logPath()}:` : 'It logged nothing.'}`,
    ...[...shown].map((line) => `  ${line.slice(0, 400)}`),
    fixFor(log),
  ];
  return serverError(message.join('\n'));
}

/** Loaded only here: nearly every caller finds the server running. */
async function launch(say: Say, earlier?: ServerRecord): Promise<ServerRecord> {
  const [binary, launching] = await Promise.all([import('./binary.js'), import('./launch.js')]);
  return launching.launchServer(await binary.ensureTemporalBinary(say), earlier);
}

async function startUnlessRunning(say: Say): Promise<Endpoint> {
  for (let attempt = 1; ; attempt++) {
    const earlier = await readRecord();
    if (earlier?.ready && isAlive(earlier.process) && (await hasMetDamage())) {
      await end(earlier);
      await setDatabaseAside();
    }
    const survivor = earlier && isAlive(earlier.process) ? earlier : undefined;
    if (survivor?.ready) return embeddedEndpoint(survivor.ports);

    // A survivor that is not ready lost its starter, whose work is finished here.
    const server = survivor ?? (await launch(say, earlier));
    if (attempt === 1) say('Starting the Temporal server.');
    const start = await makeReady(server);
    if (start.outcome === 'ready') {
      await writeRecord({ ...server, ready: true, newDatabase: false });
      return embeddedEndpoint(server.ports);
    }
    await end(server);
    if (!server.newDatabase && blamesDatabase(await readLog())) {
      await setDatabaseAside();
      continue;
    }
    // One that ended may have been killed or lost a race for a port, and the next may do better.
    if (start.outcome === 'stalled' || attempt >= START_ATTEMPTS) {
      throw startFailure(start.reason, await readLog());
    }
  }
}

async function ensureEmbedded(say: Say): Promise<Endpoint> {
  // Whoever holds the lock may have just decided to stop the server that still looks ready.
  const running = (await lockHolder(lockPath())) ? undefined : await currentEndpoint();
  if (running && !(await hasMetDamage())) {
    await trimLog();
    return running;
  }
  return withLock(
    lockPath(),
    () => startUnlessRunning(say),
    ({ pid }) => say(`Waiting for process ${pid}, which is starting or stopping the server.`),
  );
}

/** One embedded server runs per LIZA_HOME. Once it is up, a call only reads a few small files. */
export async function ensureServer(say: Say): Promise<Endpoint> {
  try {
    return externalEndpoint() ?? (await ensureEmbedded(say));
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EDQUOT', 'ENOTDIR')) throw error;
    throw fileError(
      `The Temporal server cannot be set up: ${messageOf(error)}. ` +
        'Make LIZA_HOME a folder that you can write to, on a disk with free space.',
      { cause: error },
    );
  }
}

/** Answers whether it ended a server. `isNeeded` runs under the lock that `ensureServer` takes. */
export async function stopServer(isNeeded: () => Promise<boolean>): Promise<boolean> {
  // With none ever started, there is no call to wait behind a download of the binary.
  if (!(await readRecord())) return false;
  const stop = async (): Promise<boolean> => {
    const server = await readRecord();
    if (!server) return false;
    const wasAlive = isAlive(server.process);
    if (wasAlive && (await isNeeded())) return false;
    await end(server);
    return wasAlive;
  };
  return withLock(lockPath(), stop).catch((error: unknown) => {
    // Nor can anyone else take the lock then.
    if (isDiskFull(error)) return stop();
    throw error;
  });
}
