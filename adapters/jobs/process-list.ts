import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createJson, listFolder, readText } from '../system/files.js';
import { endProcess, identify, isAlive, type ProcessIdentity } from '../system/process-identity.js';
import { lockHolder } from '../system/process-lock.js';
import { isLaunchOf, type LaunchRecord, pathOf } from './job-record.js';
import { endTree } from './process-tree.js';

// Each process of Liza's is on record in LIZA_HOME. This is a second list, in the
// repository, so that those whose record was deleted can still be found and ended.

export type ListedProcess =
  | { job: string; launch: LaunchRecord }
  | { process: ProcessIdentity; lock: string }
  /** `record` is a JSON file that holds the identity. */
  | { process: ProcessIdentity; record: string };

const GRACE_MS = 2000;

// For when the repository is deleted too, or its disk is full.
const own = new Map<string, ListedProcess>();

export const processListOf = ({ store }: { store: string }): string => join(store, 'processes');

export const processOf = (entry: ListedProcess): ProcessIdentity =>
  'job' in entry ? entry.launch.command : entry.process;

const fileOf = (processList: string, { pid }: { pid: number }): string =>
  join(processList, String(pid));

/** Not flushed, since no process outlives a power cut. Work goes on if it cannot be written. */
export async function listProcess(processList: string, entry: ListedProcess): Promise<void> {
  const file = fileOf(processList, processOf(entry));
  if (isDeepStrictEqual(own.get(file), entry)) return;
  own.set(file, entry);
  const nothing = (): undefined => undefined;
  // Not recursive, which would bring back a deleted repository.
  await mkdir(processList).catch(nothing);
  await writeFile(file, JSON.stringify(entry)).catch(nothing);
}

export async function listSelf(processList: string, lock: string): Promise<void> {
  const self = identify(process.pid);
  if (self) await listProcess(processList, { process: self, lock });
}

async function remove(file: string): Promise<void> {
  own.delete(file);
  await rm(file, { force: true }).catch(() => undefined);
}

export const unlistProcess = (processList: string, process: { pid: number }): Promise<void> =>
  remove(fileOf(processList, process));

/** By their files. */
export async function entriesIn(processList: string): Promise<Map<string, ListedProcess>> {
  const entries = new Map(own);
  for (const name of await listFolder(processList)) {
    const file = join(processList, name);
    try {
      entries.set(file, JSON.parse((await readText(file)) ?? '') as ListedProcess);
    } catch {
      // It is being written, or a power cut has emptied it and ended its process.
    }
  }
  return entries;
}

async function isOnRecord(entry: ListedProcess): Promise<boolean> {
  if ('job' in entry) return isLaunchOf(entry.job, entry.launch);
  if ('lock' in entry) return (await lockHolder(entry.lock))?.pid === entry.process.pid;
  const record = await readText(entry.record);
  return isAlive(entry.process) && Boolean(record?.includes(JSON.stringify(entry.process)));
}

/** Ends the processes that LIZA_HOME has forgotten, but for this one. Answers whether any lived. */
export async function endOrphans(processList: string): Promise<boolean> {
  const ending = [...(await entriesIn(processList))].map(async ([file, entry]) => {
    if (processOf(entry).pid === process.pid || (await isOnRecord(entry))) return false;
    const wasAlive = isAlive(processOf(entry));
    if ('job' in entry) await endTree(entry.launch, { graceMs: GRACE_MS });
    else await endProcess(entry.process, GRACE_MS).then(() => remove(file));
    return wasAlive;
  });
  return (await Promise.all(ending)).includes(true);
}

/** Ends the strays, and puts each job among them on record again, so that it counts as a killed run. */
export async function restoreStrays(processList: string): Promise<void> {
  const lost = [...(await entriesIn(processList))].flatMap(([file, entry]) =>
    'job' in entry && !isLaunchOf(entry.job, entry.launch) ? { file, ...entry } : [],
  );
  if (lost.length) await endOrphans(processList);
  for (const { file, job, launch } of lost) {
    await createJson(pathOf(job, 'launch'), launch);
    await remove(file);
  }
}
