import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { listSelf, processListOf } from '../adapters/jobs/process-list.js';
import { endFrozen } from '../adapters/project/frozen.js';
import {
  failureFile,
  isWanted,
  liveWorker,
  pidFile,
  supervisorLock,
} from '../adapters/project/worker-presence.js';
import { tryLock } from '../adapters/system/process-lock.js';
import { keepPulse, Silence } from '../adapters/system/pulse.js';
import { projectFromArguments, startInBackground } from './background.js';

// The supervisor does one thing: it starts the project's worker again when that dies or freezes.

const LOOK_EVERY_MS = 250;
const FAILURES_BEFORE_BACKING_OFF = 3;
const BACK_OFF_MS = 10_000;

const project = projectFromArguments();
let failures = 0;
let isOwnAlive = false;
let notBefore = 0;

function startWorker(): void {
  const began = Date.now();
  isOwnAlive = true;
  startInBackground('worker', project).once('close', (code) => {
    isOwnAlive = false;
    // A kill says nothing against the next worker, nor does a failure after a long life.
    failures = code && Date.now() - began < 60_000 ? failures + 1 : 0;
    if (failures < FAILURES_BEFORE_BACKING_OFF) return;
    notBefore = Date.now() + BACK_OFF_MS;
    writeFile(failureFile(project), '').catch(() => undefined);
  });
}

if (await tryLock(supervisorLock(project))) {
  keepPulse(supervisorLock(project));
  await listSelf(processListOf(project), supervisorLock(project));
  const silence = new Silence();
  while (isWanted(project)) {
    const worker = await liveWorker(project);
    const frozen = silence.frozen(worker, pidFile(project));
    if (frozen && !frozen.foreground) await endFrozen(project, 'worker', frozen);
    if (!worker && !isOwnAlive && Date.now() >= notBefore) startWorker();
    await sleep(LOOK_EVERY_MS);
  }
}
