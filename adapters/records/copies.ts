import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../../domain/engine/errors.js';
import { decodeJson } from '../../domain/json.js';
import type { Project } from '../project/project.js';
import { writeText } from '../system/files.js';
import { setAside, tellOfMending } from '../system/set-aside.js';

// What the store alone knows is written twice: at its name, and at that name under `copies/`.
// The copy is made last and removed first, so a copy with no original shows a loss.

type Store = Pick<Project, 'store'>;

/** Undefined for text that is damaged. */
export type Decode<T> = (text: string) => T | undefined;

/** A file that was there, and of which no whole copy is left. */
export const LOST = Symbol('lost');

export const copyPath = ({ store }: Store, name: string): string => join(store, 'copies', name);

/** A person's edit of a text leaves whole lines. A crash leaves nothing, zeros, or part of a line. */
export function isRemnant(found: string, whole: string): boolean {
  const left = found.replace(/\0[^]*|\uFFFD$/, '');
  if (found === whole || !whole.startsWith(left)) return false;
  return left !== found || !left || !(left.endsWith('\n') || whole[left.length] === '\n');
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

export const textAt = (path: string): string | undefined =>
  unlessMissing(() => readFileSync(path, 'utf8'));

/**
 * Replaces a file that still holds `found`. Answers false if a writer came first, or if the disk is
 * full or read-only: the next reader then tries again.
 */
export function replace(
  path: string,
  found: string | undefined,
  text: string,
  flush = true,
): boolean {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text, { flush });
    if (textAt(path) !== found) return false;
    renameSync(draft, path);
    return true;
  } catch (error) {
    if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM')) return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Puts `text` in the place of a damaged or missing file, and tells where it came from. */
export function restore(path: string, found: string | undefined, text: string, from: string): void {
  if (textAt(path) !== found) return;
  const kept = found === undefined ? undefined : setAside(path, 'copy');
  if (!replace(path, found, text)) return;
  const told = `${path} was ${found === undefined ? 'missing' : 'damaged'}. Liza restored it from ${from}.`;
  tellOfMending(kept ? `${told} ${kept}` : told);
}

/** Reads a file of the store, and restores it from its copy if it is damaged or missing. */
export function readCopied<T>(
  project: Store,
  name: string,
  decode: Decode<T> = decodeJson,
): T | undefined | typeof LOST {
  const path = join(project.store, name);
  const found = textAt(path);
  const value = found === undefined ? undefined : decode(found);
  if (value !== undefined) return value;

  const copy = textAt(copyPath(project, name));
  if (copy === undefined) return found === undefined ? undefined : LOST;
  const copied = decode(copy);
  if (copied === undefined) return LOST;
  restore(path, found, copy, 'its copy');
  return copied;
}

/** Restores the file or its copy, whichever needs it. Answers false if neither is whole. */
export function mendPair(project: Store, name: string, decode?: Decode<unknown>): boolean {
  if (readCopied(project, name, decode) === LOST) return false;
  const path = copyPath(project, name);
  const [copy, text] = [textAt(path), textAt(join(project.store, name))];
  if (text === undefined || text === copy || (decode ?? decodeJson)(text) === undefined)
    return true;
  if (copy !== undefined && (decode ?? decodeJson)(copy) === undefined)
    restore(path, copy, text, 'the original');
  // Not flushed: the original is, and a large store gets thousands of copies at once.
  else replace(path, copy, text, false);
  return true;
}

export async function writeCopiedText(project: Store, name: string, text: string): Promise<void> {
  await writeText(join(project.store, name), text);
  await writeText(copyPath(project, name), text);
}

export const writeCopied = (project: Store, name: string, value: object): Promise<void> =>
  writeCopiedText(project, name, `${JSON.stringify(value)}\n`);

export function removeCopied(project: Store, name: string): void {
  for (const path of [copyPath(project, name), join(project.store, name)])
    rmSync(path, { force: true });
}

/** Clears the place of a lost file. `outcome` says what follows from that. */
export function giveUp(project: Store, name: string, outcome: string): void {
  const path = join(project.store, name);
  const [copyKept, kept = copyKept] = [setAside(copyPath(project, name)), setAside(path)];
  if (kept) tellOfMending(`${path} was damaged, and had no whole copy. ${outcome} ${kept}`);
}

/** The names in a folder of the store, with those of which only the copy is left. */
export const listCopied = (project: Store, folder: string): string[] => [
  ...new Set(
    [join(project.store, folder), copyPath(project, folder)].flatMap(
      (path) => unlessMissing(() => readdirSync(path)) ?? [],
    ),
  ),
];
