import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  fdatasync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  existsSync,
  unlinkSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { link, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { hasCode } from '../../domain/engine/errors.js';
import { discardDamaged, isSetAside } from './set-aside.js';

export async function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

// These files are small, and a trip through Node's thread pool costs several times the call itself.
// The event loop still gets a turn, or a caller that polls would starve it.
export const soon = <T>(call: () => T): Promise<T> => setImmediate().then(call);

function readWhole(path: string): string | undefined {
  // Many are missing, and an error costs more than a look.
  if (!statSync(path, { throwIfNoEntry: false })) return undefined;
  // A named pipe in the file's place must not stop the whole process.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return readFileSync(file, 'utf8');
  } finally {
    closeSync(file);
  }
}

export const readText = (path: string): Promise<string | undefined> =>
  unlessMissing(soon(() => readWhole(path)));

export const listFolder = async (path: string): Promise<string[]> =>
  (await unlessMissing(soon(() => readdirSync(path)))) ?? [];

/**
 * Only for files that Liza wrote whole itself. Their shape is taken on trust, and one that is
 * damaged is set aside and reads as missing, as if a crash had come just before its writing.
 */
export async function readJson<T>(path: string): Promise<T | undefined> {
  // A caller that lists a folder also meets drafts, and what was set aside.
  if (path.endsWith('.tmp') || isSetAside(path)) return undefined;
  const text = await readText(path);
  try {
    return text === undefined ? undefined : (JSON.parse(text) as T);
  } catch {
    discardDamaged(path, 'Liza works it out again where it needs it.');
    return undefined;
  }
}

async function publish(
  path: string,
  content: string,
  place: (draft: string, path: string) => Promise<void>,
  { mode, isFlushed = true }: { mode?: number; isFlushed?: boolean },
): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    const file = openSync(draft, 'wx', mode);
    try {
      writeFileSync(file, content);
      if (isFlushed) await promisify(fdatasync)(file);
    } finally {
      closeSync(file);
    }
    await place(draft, path);
  } finally {
    if (existsSync(draft)) unlinkSync(draft);
  }
}

/** A reader sees the old content or the new, even after a power cut. */
export const writeText = (path: string, content: string, mode?: number): Promise<void> =>
  publish(path, content, rename, { mode });

export const writeJson = (path: string, value: unknown): Promise<void> =>
  writeText(path, `${JSON.stringify(value)}\n`);

/** Of all who race to create `path`, exactly one is answered `true`. */
export async function createJson(path: string, value: unknown, isFlushed = true): Promise<boolean> {
  try {
    await publish(path, `${JSON.stringify(value)}\n`, link, { isFlushed });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

/** Empty if the user has no such file, or Liza may not read it. */
export function settingsText(file: string): string {
  try {
    return readWhole(file) ?? '';
  } catch {
    return '';
  }
}
