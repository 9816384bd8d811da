import { join } from 'node:path';
import { readText, writeText } from '../system/files.js';
import type { Project } from './project.js';

// Each folder ignores itself, so neither the user's .gitignore nor their git config is touched.
const IGNORE_RULES = {
  '.liza': '*\n!/config.yaml\n!/pipeline.yaml\n',
  '.worktrees': '*\n',
};

export async function ensureFolder(
  { root }: Project,
  name: keyof typeof IGNORE_RULES,
): Promise<string> {
  const file = join(root, name, '.gitignore');
  if ((await readText(file)) === undefined) await writeText(file, IGNORE_RULES[name]);
  return join(root, name);
}
