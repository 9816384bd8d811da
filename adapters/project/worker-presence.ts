import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readJson, writeJson } from '../system/files.js';
import { lizaHome, packagePath } from '../system/places.js';
import { lockHolder, type Holder } from '../system/process-lock.js';
import type { Project } from './project.js';

// Reading commands load this module, so it imports no Temporal SDK.

/** What a worker says of itself in its lock. One lock means one worker per project. */
export interface WorkerDetails {
  build: string;
  /** A digest of the environment that its agents inherit. */
  environment: string;
  root: string;
  /** `embedded`, or the address and namespace of another server. */
  server: string;
  foreground: boolean;
}

/** An activity or workflow task that keeps failing and is being tried again. */
export interface Trouble {
  time: string;
  message: string;
}

type Home = Pick<Project, 'home'>;

const TROUBLE_LASTS_MS = 15_000;

export const workerLock = ({ home }: Home): string => join(home, 'worker.lock');
export const supervisorLock = ({ home }: Home): string => join(home, 'keeper.lock');
/** While this file exists, a background worker that dies is started again. */
export const wantedFile = ({ home }: Home): string => join(home, 'worker.wanted');
/** The supervisor leaves it when several workers in a row could not start. */
export const failureFile = ({ home }: Home): string => join(home, 'worker.failed');
export const workerLog = ({ home }: Home): string => join(home, 'worker.log');
export const troubleFile = ({ home }: Home): string => join(home, 'trouble.json');
export const pidFile = ({ id }: Project): string => join(lizaHome(), `worker-${id}.pid`);

export const buildId = (): string => readFileSync(packagePath('dist', 'build-id'), 'utf8');

export const isWanted = (project: Home): boolean => existsSync(wantedFile(project));

export const liveWorker = (project: Home): Promise<Holder<WorkerDetails> | undefined> =>
  lockHolder<WorkerDetails>(workerLock(project));

/** False once the worker's lock has been deleted under it. */
export const isThisTheWorker = async (project: Home): Promise<boolean> =>
  (await liveWorker(project))?.pid === process.pid;

export const homeGoneNotice = (): string =>
  `${lizaHome()} was deleted, so Liza has ended its agents and itself. All work is kept. Next: liza run`;

export const behindTrouble = (project: Home): string =>
  'The worker cannot catch up with a workflow. If the machine is overloaded, it will in time. ' +
  `If not, ${workerLog(project)} has the cause.`;

/** It counts for a few seconds. A disk that is full must not add to the trouble. */
export const noteTrouble = (project: Home, message: string): Promise<void> =>
  writeJson(troubleFile(project), { time: new Date().toISOString(), message }).catch(
    () => undefined,
  );

export async function currentTrouble(project: Home): Promise<string | undefined> {
  const trouble = await readJson<Trouble>(troubleFile(project));
  const isFresh = trouble && Date.now() - Date.parse(trouble.time) < TROUBLE_LASTS_MS;
  return isFresh ? trouble.message : undefined;
}

/** Each command that serves workflows itself has a folder here, with a worker's lock. */
export const commandWorkersFolder = (): string => join(lizaHome(), 'commands');

/** Whether any project or command of this user has a worker, or is about to. */
export async function anyWorker(): Promise<boolean> {
  for (const folder of [join(lizaHome(), 'projects'), commandWorkersFolder()]) {
    for (const id of await listFolder(folder)) {
      const owner = { home: join(folder, id) };
      if ((await liveWorker(owner)) || (await lockHolder(supervisorLock(owner)))) return true;
    }
  }
  return false;
}
