// The keeper does one thing: it starts the project's worker again when that dies or freezes.
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { signalProcess } from '../activities/system/process-identity.js';
import { tryLock } from '../activities/system/process-lock.js';
import { projectFromArguments, startInBackground } from './background.js';
import { failureFile, isWanted, keeperLock, lastPulse, liveWorker } from './presence.js';

const LOOK_EVERY_MS = 250;
const FAILURES_BEFORE_BACKING_OFF = 3;
const BACK_OFF_MS = 10_000;
// Half a minute. Looks are counted, and not time, because a sleep of the machine is no freeze.
const LOOKS_UNTIL_FROZEN = 120;

const project = projectFromArguments();
let failures = 0;
let isOwnAlive = false;
let notBefore = 0;
let pulse = { time: 0, looks: 0 };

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

function isFrozen(): boolean {
  const time = lastPulse(project);
  pulse = { time, looks: time && time === pulse.time ? pulse.looks + 1 : 0 };
  return pulse.looks >= LOOKS_UNTIL_FROZEN;
}

if (await tryLock(keeperLock(project))) {
  while (isWanted(project)) {
    const worker = await liveWorker(project);
    if (!worker) pulse.looks = 0;
    else if (!worker.foreground && isFrozen()) signalProcess(worker, 'SIGKILL');
    if (!worker && !isOwnAlive && Date.now() >= notBefore) startWorker();
    await sleep(LOOK_EVERY_MS);
  }
}
