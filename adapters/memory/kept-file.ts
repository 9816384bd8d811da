import { realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileError } from '../../domain/engine/errors.js';
import type { Project } from '../project/project.js';
import { isRemnant, restore } from '../records/copies.js';
import { copyOf, ensureFolder, type KeptFile, wasSwept } from '../store/folders.js';
import { readText, unlessMissing, writeText } from '../system/files.js';
import { tryLock } from '../system/process-lock.js';
import { readUserFile } from '../system/user-file.js';

const LARGEST_BYTES = 1024 * 1024;
const PATIENCE_MS = 20_000;

export const keptPath = ({ root }: Project, name: KeptFile): string => join(root, '.liza', name);

async function mend(project: Project, name: KeptFile): Promise<void> {
  const path = await realpath(keptPath(project, name)).catch(() => undefined);
  const copy = await readText(copyOf(project, name));
  if (!path || !copy || copy.includes('\0')) return;
  const found = await readText(path).catch(() => undefined);
  if (found !== undefined && isRemnant(found, copy)) restore(path, found, copy, 'its copy');
}

export async function readKept(project: Project, name: KeptFile): Promise<string | undefined> {
  await mend(project, name);
  const sweptBefore = wasSwept(project);
  const text = await readUserFile(keptPath(project, name), LARGEST_BYTES);
  return text ?? (sweptBefore || wasSwept(project) ? readText(copyOf(project, name)) : undefined);
}

/** Brings the copy up to date with a person's edits. */
export async function keepCopy(project: Project, name: KeptFile): Promise<void> {
  const [path, text] = [copyOf(project, name), await readKept(project, name)];
  if (text === (await readText(path))) return;
  await (text === undefined ? rm(path, { force: true }) : writeText(path, text));
}

export async function writeKept(project: Project, name: KeptFile, text: string): Promise<void> {
  await ensureFolder(project, '.liza');
  // The file may be a link to one that several repositories share.
  const path = keptPath(project, name);
  await writeText(copyOf(project, name), text);
  await writeText((await unlessMissing(realpath(path))) ?? path, text);
}

/** One change at a time. A command that was suspended midway must not hold the worker for good. */
export async function inTurn<T>({ store }: Project, change: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    const release = await tryLock(join(store, 'locks', 'memory'));
    if (release) return change().finally(release);
  }
  throw fileError('Another liza command is still changing the lessons. End it, and try again.');
}
