import { join } from 'node:path';
import { entryAt } from '../system/paths.js';
import { readText } from '../system/files.js';

// Each copy ignores itself, as .liza/ does, and the same file tells it from the person's own.
export const MARK_FILE = '.gitignore';

export const MARK = "# Liza's copy of a pack's skill: ";

export async function isSkillCopy(folder: string): Promise<boolean> {
  const isFolder = (await entryAt(folder))?.isDirectory();
  return Boolean(isFolder && (await readText(join(folder, MARK_FILE)))?.startsWith(MARK));
}
