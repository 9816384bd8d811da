import { randomUUID } from 'node:crypto';
import { link, mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasCode } from '../../domain/errors.js';

export async function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export const readText = (path: string): Promise<string | undefined> =>
  unlessMissing(readFile(path, 'utf8'));

export const listFolder = async (path: string): Promise<string[]> =>
  (await unlessMissing(readdir(path))) ?? [];

/** For files that Liza wrote whole itself, so their shape is taken on trust. */
export async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await readText(path);
  return text === undefined ? undefined : (JSON.parse(text) as T);
}

async function publish(
  path: string,
  content: string,
  place: (draft: string, path: string) => Promise<void>,
  mode?: number,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    const file = await open(draft, 'wx', mode);
    try {
      await file.writeFile(content);
      await file.datasync();
    } finally {
      await file.close();
    }
    await place(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** A reader sees the old content or the new, even after a power cut. */
export const writeText = (path: string, content: string, mode?: number): Promise<void> =>
  publish(path, content, rename, mode);

export const writeJson = (path: string, value: unknown): Promise<void> =>
  writeText(path, `${JSON.stringify(value)}\n`);

/** Of all who race to create `path`, exactly one is answered `true`. */
export async function createJson(path: string, value: unknown): Promise<boolean> {
  try {
    await publish(path, `${JSON.stringify(value)}\n`, link);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}
