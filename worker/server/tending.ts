import { setTimeout as sleep } from 'node:timers/promises';
import { endOrphans, listProcess, processListOf } from '../../adapters/jobs/process-list.js';
import { endFrozen } from '../../adapters/project/frozen.js';
import type { Project } from '../../adapters/project/project.js';
import { isAlive } from '../../adapters/system/process-identity.js';
import { FROZEN_AFTER_S, Silence } from '../../adapters/system/pulse.js';
import type { Say } from './binary.js';
import { ensureServer } from './embedded.js';
import type { Endpoint } from './endpoint.js';
import { callNamespace } from './readiness.js';
import { readRecord, recordPath, type ServerRecord } from './record.js';

const ASK_EVERY_MS = 3000;
const LOOK_MS = 250;
const TELL_AFTER_S = 5;

const askedAt = new Map<string, number>();

/** False if it ends or freezes first. The call has no deadline, so a slow answer counts too. */
async function answers({ process, ports }: ServerRecord, say: Say): Promise<boolean> {
  const [silence, over] = [new Silence(), new AbortController()];
  const ask = (): Promise<boolean> =>
    callNamespace(ports, '', { signal: over.signal }).then(
      () => true,
      () => sleep(LOOK_MS, false),
    );
  let [asking, isTold] = [ask(), false];
  while (isAlive(process) && silence.seconds() < FROZEN_AFTER_S) {
    const answer = await Promise.race([asking, sleep(LOOK_MS)]);
    if (answer) return true;
    if (answer === false) asking = ask();
    if (isTold || silence.seconds() < TELL_AFTER_S) continue;
    isTold = true;
    say(`The Temporal server does not answer. After ${FROZEN_AFTER_S} seconds Liza replaces it.`);
  }
  over.abort();
  return false;
}

/**
 * Like `ensureServer`, and every few seconds it also ends what a deleted LIZA_HOME left running,
 * and replaces an embedded server that has frozen.
 */
export async function tendServer(project: Project, say: Say): Promise<Endpoint> {
  const processList = processListOf(project);
  const isDue = performance.now() - (askedAt.get(processList) ?? -Infinity) >= ASK_EVERY_MS;
  if (isDue) await endOrphans(processList);
  for (;;) {
    const endpoint = await ensureServer(say);
    const server = endpoint.embedded && (await readRecord());
    if (server) await listProcess(processList, { process: server.process, record: recordPath() });
    if (!isDue) return endpoint;
    if (!server || (await answers(server, say))) {
      askedAt.set(processList, performance.now());
      return endpoint;
    }
    if (isAlive(server.process)) say(await endFrozen(project, 'Temporal server', server.process));
  }
}
