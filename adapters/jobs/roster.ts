// Each process of Liza's is on record in LIZA_HOME. The roster is a second list, in the
// repository, so that those whose record was deleted can still be found and ended.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createJson, listFolder, readText } from '../system/files.js';
import { endProcess, identify, isAlive, type ProcessIdentity } from '../system/process-identity.js';
import { lockHolder } from '../system/process-lock.js';
import { isLaunchOf, pathOf, type LaunchRecord } from './job-record.js';
import { endTree } from './process-tree.js';

export type RosterEntry =
  | { job: string; launch: LaunchRecord }
  | { process: ProcessIdentity; lock: string }
  /** `record` is a JSON file that holds the identity. */
  | { process: ProcessIdentity; record: string };

const GRACE_MS = 2000;

// For when the repository is deleted too, or its disk is full.
const own = new Map<string, RosterEntry>();

export const rosterOf = ({ store }: { store: string }): string => join(store, 'processes');

const processOf = (entry: RosterEntry): ProcessIdentity =>
  'job' in entry ? entry.launch.command : entry.process;

const fileOf = (roster: string, { pid }: { pid: number }): string => join(roster, String(pid));

/** Not flushed, since no process outlives a power cut. Work goes on if it cannot be written. */
export async function enrol(roster: string, entry: RosterEntry): Promise<void> {
  const file = fileOf(roster, processOf(entry));
  if (isDeepStrictEqual(own.get(file), entry)) return;
  own.set(file, entry);
  const nothing = (): undefined => undefined;
  // Not recursive, which would bring back a deleted repository.
  await mkdir(roster).catch(nothing);
  await writeFile(file, JSON.stringify(entry)).catch(nothing);
}

export async function enrolSelf(roster: string, lock: string): Promise<void> {
  const self = identify(process.pid);
  if (self) await enrol(roster, { process: self, lock });
}

async function remove(file: string): Promise<void> {
  own.delete(file);
  await rm(file, { force: true }).catch(() => undefined);
}

export const strikeOff = (roster: string, process: { pid: number }): Promise<void> =>
  remove(fileOf(roster, process));

/** By their files. */
export async function entriesIn(roster: string): Promise<Map<string, RosterEntry>> {
  const entries = new Map(own);
  for (const name of await listFolder(roster)) {
    const file = join(roster, name);
    try {
      entries.set(file, JSON.parse((await readText(file)) ?? '') as RosterEntry);
    } catch {
      // It is being written, or a power cut has emptied it and ended its process.
    }
  }
  return entries;
}

async function isOnRecord(entry: RosterEntry): Promise<boolean> {
  if ('job' in entry) return isLaunchOf(entry.job, entry.launch);
  if ('lock' in entry) return (await lockHolder(entry.lock))?.pid === entry.process.pid;
  const record = await readText(entry.record);
  return isAlive(entry.process) && Boolean(record?.includes(JSON.stringify(entry.process)));
}

/** Ends the processes that LIZA_HOME has forgotten, but for this one. Answers whether any lived. */
export async function endStrays(roster: string): Promise<boolean> {
  const ending = [...(await entriesIn(roster))].map(async ([file, entry]) => {
    if (processOf(entry).pid === process.pid || (await isOnRecord(entry))) return false;
    const wasAlive = isAlive(processOf(entry));
    if ('job' in entry) await endTree(entry.launch, { graceMs: GRACE_MS });
    else await endProcess(entry.process, GRACE_MS).then(() => remove(file));
    return wasAlive;
  });
  return (await Promise.all(ending)).includes(true);
}

/** Ends the strays, and puts each job among them on record again, so that it counts as a killed run. */
export async function restoreStrays(roster: string): Promise<void> {
  const lost = [...(await entriesIn(roster))].flatMap(([file, entry]) =>
    'job' in entry && !isLaunchOf(entry.job, entry.launch) ? { file, ...entry } : [],
  );
  if (lost.length) await endStrays(roster);
  for (const { file, job, launch } of lost) {
    await createJson(pathOf(job, 'launch'), launch);
    await remove(file);
  }
}
