// The keeper does one thing: it starts the project's worker again when that dies.
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from '../activities/system/process-lock.js';
import { projectFromArguments, startInBackground } from './background.js';
import { failureFile, isWanted, keeperLock, liveWorker } from './presence.js';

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

if (await tryLock(keeperLock(project))) {
  while (isWanted(project)) {
    if (!isOwnAlive && Date.now() >= notBefore && !(await liveWorker(project))) startWorker();
    await sleep(LOOK_EVERY_MS);
  }
}
