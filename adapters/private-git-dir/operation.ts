import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listFolder, readJson, writeJson, writeText } from '../system/files.js';
import { entryAt } from '../system/paths.js';
import { forgetOperations, LENT_OPERATION, OPERATION_STATE } from '../git/worktree-state.js';
import type { Checkout } from '../git/worktree-state.js';
import type { Files } from './record.js';

const LARGEST_FILE_BYTES = 16 * 1024 * 1024;

/** The state of an unfinished merge, rebase or the like, as git keeps it in `gitDir`. */
export async function operationIn(gitDir: string): Promise<Files> {
  const files: Files = {};
  async function read(name: string): Promise<void> {
    const path = join(gitDir, name);
    const stats = await entryAt(path);
    if (stats?.isDirectory()) {
      for (const inner of (await readdir(path)).sort()) await read(`${name}/${inner}`);
    } else if (stats?.isFile() && stats.size <= LARGEST_FILE_BYTES) {
      files[name] = await readFile(path, 'latin1').catch(() => '');
    }
  }
  for (const name of (await listFolder(gitDir)).sort()) {
    if (OPERATION_STATE.test(name) && !name.endsWith('.lock')) await read(name);
  }
  return files;
}

export const operationInProgress = async ({ gitDir }: Checkout): Promise<Files> => ({
  ...(await readJson<Files>(join(gitDir, LENT_OPERATION))),
  ...(await operationIn(gitDir)),
});

/** Git outside gets only a merge's parents. A rebase's state names commands, and waits for the next job. */
export async function takeOperation(
  checkout: Checkout,
  { MERGE_HEAD: _claimed, ...rest }: Files,
  merged: string[],
): Promise<void> {
  await forgetOperations(checkout);
  if (Object.keys(rest).length) await writeJson(join(checkout.gitDir, LENT_OPERATION), rest);
  if (merged.length) await writeText(join(checkout.gitDir, 'MERGE_HEAD'), `${merged.join('\n')}\n`);
}
