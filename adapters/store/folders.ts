import { existsSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { isRemnant, restore } from '../records/copies.js';
import { readText, writeText } from '../system/files.js';
import type { Project } from '../project/project.js';

// Each folder ignores itself, which outranks any rule in the user's .gitignore.
const IGNORE_RULES = {
  '.liza': '*\n!/config.yaml\n!/pipeline.yaml\n',
  '.worktrees': '*\n',
};

// `git clean -x` and `git stash --all` take those files, and leave worktrees and subfolders behind.
const EXCLUDES = ['/.worktrees/', '/.liza/*', '!/.liza/config.yaml', '!/.liza/pipeline.yaml'];

const inTurn = pLimit(1);

/** Appended, so that the user's own lines, and a link to them, stay as they are. */
async function excludeFolders({ gitDir }: Project): Promise<void> {
  const file = join(gitDir, 'info', 'exclude');
  const lines = (await readText(file))?.split(/\r?\n/) ?? [];
  if (EXCLUDES.every((rule) => lines.includes(rule))) return;
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, ['', "# Liza's own folders", ...EXCLUDES, ''].join('\n'));
}

/** Files of `.liza/` that hold a person's words and that git ignores, so Liza keeps a copy. */
const KEPT_FILES = ['lessons.md', 'context.md'] as const;
export type KeptFile = (typeof KEPT_FILES)[number];

export const copyOf = ({ store }: Project, name: KeptFile): string => join(store, 'memory', name);

/** `git clean -x` takes the whole folder, where a person deletes one file. */
export const wasSwept = ({ root }: Project): boolean =>
  !existsSync(join(root, '.liza', '.gitignore'));

async function putBackKeptFiles(project: Project): Promise<void> {
  for (const name of KEPT_FILES) {
    const [path, copy] = [join(project.root, '.liza', name), await readText(copyOf(project, name))];
    if (copy && !existsSync(path)) await writeText(path, copy);
  }
}

export async function ensureFolder(
  project: Project,
  name: keyof typeof IGNORE_RULES,
): Promise<string> {
  await inTurn(() => excludeFolders(project));
  const file = join(project.root, name, '.gitignore');
  const [found, rules] = [await readText(file), IGNORE_RULES[name]];
  if (found === undefined) {
    if (name === '.liza') await putBackKeptFiles(project);
    await writeText(file, rules);
  } else if (isRemnant(found, rules)) restore(file, found, rules, 'its own rules');
  return join(project.root, name);
}
