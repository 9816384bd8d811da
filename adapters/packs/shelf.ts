import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, LizaError } from '../../domain/engine/errors.js';
import type { Pack } from '../../domain/pack.js';
import { removePath } from '../system/paths.js';
import { packFolder, packShelf } from '../system/places.js';
import { digestOf, filesInFolder, writeFiles, type PackFiles } from './contents.js';

export async function isIntact({ digest }: Pick<Pack, 'digest'>): Promise<boolean> {
  try {
    return digestOf(await filesInFolder(packFolder({ digest }))) === digest;
  } catch (error) {
    if (error instanceof LizaError || hasCode(error, 'ENOENT', 'ENOTDIR')) return false;
    throw error;
  }
}

export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  await mkdir(packShelf(), { recursive: true });
  const folder = await mkdtemp(join(packShelf(), 'draft-'));
  try {
    return await use(folder);
  } finally {
    await removePath(folder);
  }
}

/** Keeps the files, unless `vet` finds fault with them. A damaged copy is replaced. */
export function shelve(files: PackFiles, vet: (folder: string) => Promise<Pack>): Promise<Pack> {
  return withScratch(async (draft) => {
    await writeFiles(draft, files);
    const pack = await vet(draft);
    const folder = packFolder(pack);
    if (existsSync(folder) && !(await isIntact(pack))) await removePath(folder);
    await rename(draft, folder).catch((error: unknown) => {
      if (!hasCode(error, 'ENOTEMPTY', 'EEXIST')) throw error;
    });
    return pack;
  });
}
