import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasIdentity, type Project } from '../adapters/project/project.js';
import { isThisTheWorker, isWanted } from '../adapters/project/worker-presence.js';
import { Ledger } from '../adapters/store/ledger.js';
import { messageOf } from '../domain/engine/errors.js';
import { isBusy } from '../domain/engine/project/project.js';
import { ensureSupervisor } from './control.js';
import { keepAwake } from './keep-awake.js';
import type { Notifying } from './notifying.js';
import type { Say } from './server/binary.js';
import { type Endpoint, setting } from './server/endpoint.js';
import { tendServer } from './server/tending.js';

export type Ending = 'asked' | 'idle' | 'repository-gone' | 'server-moved';

export interface WorkerOptions {
  foreground: boolean;
  say: Say;
}

export interface UpkeepOptions extends WorkerOptions {
  notifying: Notifying;
}

const BUSY_LOOK_MS = 250;
const IDLE_LOOK_MS = 3000;
const DEFAULT_IDLE_SECONDS = 30 * 60;

/** Keeps the server and the supervisor alive and the machine awake, until the worker should end. */
export async function upkeep(
  project: Project,
  endpoint: Endpoint,
  { foreground, say, notifying }: UpkeepOptions,
  shutdown: AbortSignal,
): Promise<Ending> {
  const ledger = new Ledger(project);
  const idleMs = (Number(setting('LIZA_IDLE_SECONDS')) || DEFAULT_IDLE_SECONDS) * 1000;
  let lastBusy = Date.now();
  let lastComplaint = '';

  while (
    !shutdown.aborted &&
    (foreground || isWanted(project)) &&
    (await isThisTheWorker(project))
  ) {
    if (!hasIdentity(project)) return 'repository-gone';
    let hasWork = true;
    try {
      const record = ledger.record();
      hasWork = isBusy(record);
      keepAwake(record?.settled === false);
      const written = statSync(ledger.path('project.json'), { throwIfNoEntry: false });
      lastBusy = hasWork ? Date.now() : Math.max(lastBusy, written?.mtimeMs ?? 0);
      if (!foreground && Date.now() - lastBusy > idleMs && !notifying.isBusy) return 'idle';

      if (!foreground) await ensureSupervisor(project);
      if ((await tendServer(project, say)).address !== endpoint.address) return 'server-moved';
      notifying.complain();
    } catch (error) {
      if (hasWork) notifying.complain(messageOf(error));
      if (messageOf(error) !== lastComplaint) say((lastComplaint = messageOf(error)));
    }
    const pause = hasWork ? BUSY_LOOK_MS : IDLE_LOOK_MS;
    await sleep(pause, undefined, { signal: shutdown }).catch(() => undefined);
  }
  return 'asked';
}
