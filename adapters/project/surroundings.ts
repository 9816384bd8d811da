import { existsSync } from 'node:fs';
import { readlink, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Config } from '../../domain/settings.js';
import { Git } from '../git/git.js';
import { providersEnvFiles } from '../providers/env-file.js';
import type { Symlink } from '../sandbox/rules.js';
import { listFolder } from '../system/files.js';
import { entryAt } from '../system/paths.js';
import { isInside } from '../system/places.js';
import type { RepoContext } from './repo-context.js';

// What a user's checkout has beside its tracked files, and a checkout of Liza's would lack.

export const usersFilesFor = (config: Config): { envFiles: boolean; except: string[] } => ({
  envFiles: config.copyWorktreeEnvFiles,
  except: providersEnvFiles(config),
});

let known: { commit: string; names: string[] } | undefined;

/** The names after `../` in the base's files, but for those of its own files and folders. */
async function namesOutside(git: Git, commit: string): Promise<string[]> {
  if (known?.commit === commit) return known.names;
  const { stdout } = await git.attempt([
    'grep',
    '-IohE',
    '\\.\\./[[:alnum:]_][[:alnum:]_.-]*',
    commit,
    '--',
    ':!*.md',
  ]);
  const named = new Set(stdout.split('\n').map((path) => path.slice('../'.length)));
  const own = stdout ? await git.list(['ls-tree', '-r', '-t', '-z', '--name-only', commit]) : [];
  for (const path of own) named.delete(basename(path));
  known = { commit, names: [...named].filter(Boolean) };
  return known.names;
}

/** Makes `../name` lead from the checkout where it leads from the user's. A sandbox still hides what is there. */
export async function linkNeighbours(
  { git, project, settings }: RepoContext,
  checkout: string,
): Promise<void> {
  const base = await git.tipOf(settings.baseBranch);
  if (!base || isInside(checkout, project.root)) return;
  for (const name of await namesOutside(git, base)) {
    const target = join(dirname(project.root), name);
    // One that is there already, as another task's worktree may be, stays.
    if (target !== project.root && existsSync(target))
      await symlink(target, join(dirname(checkout), name)).catch(() => undefined);
  }
}

export async function neighboursOf(checkout: string): Promise<Symlink[]> {
  const links: Symlink[] = [];
  for (const name of await listFolder(dirname(checkout))) {
    const path = join(dirname(checkout), name);
    if ((await entryAt(path))?.isSymbolicLink()) links.push({ path, target: await readlink(path) });
  }
  return links;
}

/** A task may have the name of a neighbour. */
export async function unlinkNeighbour(path: string): Promise<void> {
  if ((await entryAt(path))?.isSymbolicLink()) await rm(path);
}
