import pLimit from 'p-limit';
import { gitError } from '../../domain/engine/errors.js';
import type { Hold } from '../../domain/engine/merge.js';
import { shellWord, shortHash } from '../../domain/engine/text.js';
import { clearStaleLocks } from '../git/stale-locks.js';
import type { RepoContext } from '../project/repo-context.js';
import { checkedOutAt } from '../worktrees/worktrees.js';

export interface BranchState {
  tip?: string;
  /** Where Liza last put the branch. If the tip differs, someone else moved it. */
  recorded?: string;
}

export interface Move {
  branch: string;
  from?: string;
  recorded?: string;
  to: string;
}

// Git writes the two refs one after the other, and nobody here may look in between.
const inTurn = pLimit(1);

const branchRef = (branch: string): string => `refs/heads/${branch}`;
export const recordRef = (branch: string): string => `refs/liza/integration/${branch}`;
/** Where the branch is about to go, so that a move that was cut off can be told from a stranger's. */
const intentRef = (branch: string): string => `refs/liza/intent/${branch}`;

async function read({ git }: Pick<RepoContext, 'git'>, branch: string): Promise<BranchState> {
  const refs = [branchRef(branch), recordRef(branch), intentRef(branch)];
  const lines = await git.run(['for-each-ref', '--format=%(refname) %(objectname)', ...refs]);
  const values = new Map(lines.split('\n').map((line) => line.split(' ') as [string, string]));
  const [tip, recorded, intent] = refs.map((ref) => values.get(ref));
  return { tip, recorded: tip && tip === intent ? tip : recorded };
}

export const branchState = (
  place: Pick<RepoContext, 'git'>,
  branch: string,
): Promise<BranchState> => inTurn(() => read(place, branch));

/** What tasks start from: the last commit that Liza checked, whatever the branch says now. */
export async function trustedTip(place: RepoContext): Promise<string> {
  const branch = place.settings.config.integrationBranch;
  const { recorded } = await branchState(place, branch);
  if (recorded) return recorded;
  throw gitError(`Liza has not yet made the branch ${branch}. Run liza sync.`);
}

export function movedHold(branch: string, { tip, recorded = '' }: BranchState): Hold {
  const how = tip ? `was moved to ${shortHash(tip)}` : 'was deleted';
  const restore = `git branch -f ${shellWord(branch)} ${shortHash(recorded)}`;
  return {
    kind: 'moved',
    reason: `The branch ${branch} ${how}, and not by Liza, which left it at ${shortHash(recorded)}.`,
    next: `put it back with ${restore} and liza run, or keep it with liza resume --accept`,
  };
}

/** Moving a branch under a checkout would make the next commit there undo the merge. */
export async function checkedOutHold(
  place: RepoContext,
  branch: string,
): Promise<Hold | undefined> {
  const path = await checkedOutAt(place.git, branch);
  if (!path) return undefined;
  return {
    kind: 'checked-out',
    reason: `The branch ${branch} is checked out in ${path}, so Liza cannot move it.`,
    next: `git -C ${shellWord(path)} switch --detach (or to another branch), then liza run`,
  };
}

/** Moves the branch by compare-and-swap, or says why it may not move. */
export const moveBranch = (place: RepoContext, move: Move): Promise<Hold | undefined> =>
  inTurn(async () => {
    const { git, project } = place;
    const { branch, from, to } = move;
    const state = await read(place, branch);
    if (state.tip !== to) {
      if (state.tip !== from || state.recorded !== move.recorded) return movedHold(branch, state);
      const hold = await checkedOutHold(place, branch);
      if (hold) return hold;
    }

    const refs = [branchRef(branch), recordRef(branch), intentRef(branch)];
    await clearStaleLocks(project.gitDir, refs);
    const update = (...args: string[]): Promise<string> =>
      git.run(['update-ref', '--no-deref', '-m', 'liza: checked and landed', ...args]);
    if (state.recorded && !(await git.isAncestor(state.recorded, to))) {
      await update(`refs/liza/former/${shortHash(state.recorded)}`, state.recorded);
    }
    if (state.recorded) await update(recordRef(branch), state.recorded);
    await update(intentRef(branch), to);
    if (state.tip !== to) await update(branchRef(branch), to, from ?? '');
    await update(recordRef(branch), to);
    return undefined;
  });
