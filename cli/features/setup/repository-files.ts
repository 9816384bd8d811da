import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '../../../adapters/system/places.js';
import { entryAt } from './disk.js';
import type { CliName } from './targets.js';

/** Pairing's files in a repository's root. From then on they are the project's, not set-up's. */
export async function addRepositoryFiles(
  root: string,
  clis: CliName[],
  isDryRun = false,
): Promise<{ written: string[]; kept: string[] }> {
  const templates = {
    'GUARDRAILS.md': 'GUARDRAILS.md',
    ...(clis.includes('claude') && { '.claudeignore': 'claudeignore' }),
  };
  const result = { written: [] as string[], kept: [] as string[] };
  for (const [name, template] of Object.entries(templates)) {
    const isThere = entryAt(join(root, name));
    result[isThere ? 'kept' : 'written'].push(name);
    if (isThere || isDryRun) continue;
    const text = await readFile(packagePath('contracts', template));
    await writeFile(join(root, name), text, { flag: 'wx' });
  }
  return result;
}
