import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { LizaError } from '../../domain/errors.js';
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
