import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Git } from './git.js';
import { layoutOf, type Layout } from './layout.js';

interface Entry {
  key: string;
  value: string;
  /** The repository's own, which its submodules do not share. */
  isLocal: boolean;
  file?: string;
}

export interface UsersConfig extends Layout {
  entries: Entry[];
}

/** A file's times come from a coarser clock. */
const CLOCK_TICK_MS = 20;

const known = new Map<string, { config: UsersConfig; files: string[]; readAt: number }>();

export async function readUsersConfig(git: Git): Promise<Entry[]> {
  const listing = await git.run(['config', '-z', '--list', '--show-scope', '--show-origin']);
  return [...listing.matchAll(/([^\0]*)\0([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].map(
    ([, scope, origin = '', key = '', value = '']) => ({
      ...{ key, value, isLocal: scope === 'local' || scope === 'worktree' },
      file: /^file:(.*)/s.exec(origin)?.[1],
    }),
  );
}

/** Those that were read, and those that would be if they were made. */
function filesOf({ root, gitDir, entries }: UsersConfig): string[] {
  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = process.env;
  const read = entries.flatMap(({ key, value, file }) => {
    if (!file) return [];
    const path = resolve(root, file);
    if (!/^include(if\..*)?\.path$/s.test(key)) return [path];
    return [path, resolve(dirname(path), value.replace(/^~(?=\/)/, homedir()))];
  });
  return [
    ...new Set(read),
    GIT_CONFIG_SYSTEM ?? '/etc/gitconfig',
    GIT_CONFIG_GLOBAL ?? join(homedir(), '.gitconfig'),
    join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/config'),
    join(gitDir, 'config.worktree'),
  ];
}

function changedAt(file: string): number {
  try {
    return statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  } catch {
    // Git cannot read it either.
    return 0;
  }
}

/** Git is asked again only once a file has changed. */
export async function usersConfig(git: Git): Promise<UsersConfig> {
  const last = known.get(git.cwd);
  if (last?.files.every((file) => changedAt(file) < last.readAt)) return last.config;
  const readAt = Date.now() - CLOCK_TICK_MS;
  const [layout, entries] = await Promise.all([layoutOf(git), readUsersConfig(git)]);
  const config = { ...layout, entries };
  known.set(git.cwd, { config, files: filesOf(config), readAt });
  return config;
}
