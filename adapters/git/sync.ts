import { createCommit, mergeFrom, type TreeMerge } from './commits.js';
import { type Ground, recordedGround, recordOf, type Sides } from './common-ground.js';
import { addCopiedWork } from './copied-work.js';
import type { Git } from './git.js';

export interface SyncInput {
  /** The integration branch's commit. */
  tip: string;
  /** The commit of the user's branch. */
  base: string;
  baseBranch: string;
  integrationBranch: string;
  /** `base` at the previous sync of the same branch. What the branch has dropped since is undone. */
  lastBase?: string;
}

export type SyncPlan =
  | { outcome: 'current' }
  | { outcome: 'ready'; commit: string; newCommits: number; squashed: boolean }
  | { outcome: 'conflict'; files: string[] }
  | { outcome: 'unrelated' };

/** Merges the two sides from all that both have had. Undefined if that is nothing. */
export async function reconcile(
  git: Git,
  sides: Sides,
): Promise<(TreeMerge & { ground: Ground; squashed: boolean }) | undefined> {
  const recorded = await recordedGround(git, sides);
  if (!recorded) return undefined;
  const ground = await addCopiedWork(git, recorded, sides);
  const [ours, theirs] = await Promise.all([git.treeOf(sides.tip), git.treeOf(sides.base)]);
  const merge = await mergeFrom(git, { base: ground.tree, ours, theirs });
  return { ...merge, ground, squashed: ground.tree !== recorded.tree };
}

/** Prepares a descendant of `tip` that holds `base`. Moves no ref. */
export async function planSync(git: Git, request: SyncInput): Promise<SyncPlan> {
  const { tip, base, baseBranch, integrationBranch } = request;
  if (tip === base) return { outcome: 'current' };
  const newCommits = Number(await git.run(['rev-list', '--count', base, `^${tip}`, '--']));
  if (await git.isAncestor(tip, base)) {
    return { outcome: 'ready', commit: base, newCommits, squashed: false };
  }

  const merge = await reconcile(git, request);
  if (!merge) return { outcome: 'unrelated' };
  const { tree, conflicts, ground, squashed } = merge;
  if (conflicts.length) return { outcome: 'conflict', files: conflicts };
  if (!newCommits && tree === (await git.treeOf(tip))) return { outcome: 'current' };

  const record = await recordOf(git, ground, base);
  const message = `Sync ${baseBranch} into ${integrationBranch}\n\n${record.join('\n')}\n`;
  const commit = await createCommit(git, { tree, parents: [tip, base], message });
  return { outcome: 'ready', commit, newCommits, squashed };
}
