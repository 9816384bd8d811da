import { dirname } from 'node:path';
import { taskBranch } from '../../domain/engine/names.js';
import { listFolder } from '../system/files.js';
import type { Git } from './git.js';

// A branch's reflog tells a commit that was made there from one that was only brought there.
const MADE_THERE =
  /^(\w+) (?:refs\/heads\/)?(\S+)@\{\S+ (commit|cherry-pick|revert|liza: commit)/gm;

/** The branches of other tasks whose unmerged commits `heads` hold. Those may never be approved. */
export async function borrowedFrom(
  git: Git,
  { path, branch }: { path: string; branch: string },
  heads: string[],
): Promise<string[]> {
  const range = [...heads, '--not', '--glob=refs/liza/integration/*'];
  const unmerged = new Set((await git.run(['rev-list', ...range, '--'])).split('\n'));
  const walk = ['log', '--walk-reflogs', '--format=%H %gD %gs', `--branches=${taskBranch('*')}`];
  const origins = [...((await git.lookUp(walk)) ?? '').matchAll(MADE_THERE)]
    .map(([, commit = '', madeOn = '']) => ({ commit, madeOn }))
    .filter(({ commit }) => unmerged.has(commit));

  const own = new Set(origins.flatMap(({ commit, madeOn }) => (madeOn === branch ? commit : [])));
  const lenders = new Set(origins.flatMap(({ commit, madeOn }) => (own.has(commit) ? [] : madeOn)));
  // The user may have branches under task/ too, but no worktrees beside this one.
  return (await listFolder(dirname(path))).map(taskBranch).filter((other) => lenders.has(other));
}
