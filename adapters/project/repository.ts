import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { gitError, LizaError } from '../../domain/engine/errors.js';
import { Git } from '../git/git.js';

export interface Repository {
  /** The top of the checkout that the command was run in. */
  top: string;
  /** The git directory that all worktrees share. */
  gitDir: string;
}

export async function findRepository(folder: string): Promise<Repository> {
  const cwd = resolve(folder);
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) {
    throw new LizaError('project_root', `${cwd} is not a folder. Check the path given to -C.`);
  }
  const query = ['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-toplevel'];
  const { stdout, stderr } = await new Git(cwd).attempt(query);
  const [common, top] = stdout.split('\n');
  if (!common && existsSync(resolve(cwd, '.liza/config.yaml'))) {
    const message = `${cwd} has a config, but is not in a git repository. If it lists repos, add -C PATH to name one of them: only run, status, sessions, pause, resume, stop and down cover them all. Otherwise run git init and commit.`;
    if (stderr.includes('not a git repository')) throw new LizaError('project_root', message);
  }
  if (!common) {
    throw new LizaError(
      'project_root',
      stderr.includes('not a git repository')
        ? `${cwd} is not in a git repository. Go to your project, or run git init and commit.`
        : `git cannot open ${cwd}: ${stderr.trim()}`,
    );
  }
  const gitDir = realpathSync(common);
  if (top) return { top: realpathSync(top), gitDir };
  // With core.bare wrongly set git denies the checkout, and Liza must still be able to say so.
  if (basename(gitDir) === '.git') return { top: dirname(gitDir), gitDir };
  throw new LizaError(
    'project_root',
    `${cwd} is a bare repository. Run Liza in a checkout of it (git worktree add, or git clone).`,
  );
}

/** An older git would fail only at the first merge, after the agents have been paid. */
export async function requireRecentGit(): Promise<string> {
  const version = await new Git('/').run(['version']);
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major > 2 || (major === 2 && minor >= 38)) return version;
  const message = `${version} cannot merge without a checkout. Install git 2.38 or later.`;
  throw gitError(message);
}
