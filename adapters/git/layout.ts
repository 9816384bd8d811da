import { basename, dirname, join, resolve } from 'node:path';
import { listFolder, readText } from '../system/files.js';
import type { Git } from './git.js';

/** Where the parts of a checkout are. In the main worktree, `gitDir` is `commonDir`. */
export interface Layout {
  root: string;
  gitDir: string;
  commonDir: string;
}

/** A file in the git directory of each worktree that Liza made. */
export const WORKTREE_MARKER = 'liza-worktree.json';

export async function layoutOf(git: Git): Promise<Layout> {
  const query = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];
  const withRoot = [...query, '--show-toplevel'];
  const answer = (await git.lookUp(withRoot)) ?? (await git.run(query));
  const [gitDir = '', commonDir = '', top] = answer.split('\n');
  // With core.bare wrongly set git denies the checkout, and work must still be committed and saved.
  const root = top ?? (basename(gitDir) === '.git' ? dirname(gitDir) : undefined);
  return { gitDir, commonDir, root: root ?? (await git.run(['rev-parse', '--show-toplevel'])) };
}

/** The private git directories of all linked worktrees, the user's own too. */
export async function linkedGitDirs(commonDir: string): Promise<string[]> {
  const parent = join(commonDir, 'worktrees');
  return (await listFolder(parent)).map((name) => join(parent, name));
}

/** The folder that a linked worktree's git directory was last told it belongs to. */
export async function recordedFolder(gitDir: string): Promise<string | undefined> {
  const record = await readText(join(gitDir, 'gitdir'));
  return record ? dirname(resolve(gitDir, record.trimEnd())) : undefined;
}

async function usesBranch(git: Git, gitDir: string, branch: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const linesOf = async (file: string): Promise<string[]> =>
    (await readText(join(gitDir, file)))?.split('\n') ?? [];

  const [head] = await linesOf('HEAD');
  if (head === `ref: ${ref}`) return true;
  // With the reftable format the file is a stub, and only git can tell.
  if (head === 'ref: refs/heads/.invalid') {
    if ((await git.pinnedTo(git.cwd, gitDir).currentBranch()) === branch) return true;
  }
  if (!(await listFolder(gitDir)).some((name) => /^(rebase-|BISECT_START)/.test(name)))
    return false;
  for (const file of ['merge/head-name', 'merge/update-refs', 'apply/head-name']) {
    if ((await linesOf(`rebase-${file}`)).includes(ref)) return true;
  }
  return (await linesOf('BISECT_START')).includes(branch);
}

/** The worktrees that have `branch` checked out, or are rebasing or bisecting it. */
export async function worktreesUsing(
  git: Git,
  layout: Layout,
  branch: string,
): Promise<{ gitDir: string; folder: string }[]> {
  async function folderOf(gitDir: string): Promise<string | undefined> {
    if (gitDir === layout.gitDir) return layout.root;
    if (gitDir !== layout.commonDir) return recordedFolder(gitDir);
    const bare = await git.lookUp([
      'config',
      '-f',
      join(gitDir, 'config'),
      '--type=bool',
      'core.bare',
    ]);
    return bare === 'true' ? undefined : dirname(gitDir);
  }

  const users = [];
  for (const gitDir of [layout.commonDir, ...(await linkedGitDirs(layout.commonDir))]) {
    const folder = (await usesBranch(git, gitDir, branch)) && (await folderOf(gitDir));
    if (folder) users.push({ gitDir, folder });
  }
  return users;
}
