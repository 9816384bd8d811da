import { mergeFrom, mergeTrees, scratchCommit } from './commits.js';
import type { Git } from './git.js';
import { type Commit, readCommits, taskOf, trailers } from './history.js';

/**
 * What integration and the user's branch have both had: the base for merging them. Git's own
 * merge base is too old after a squash or a rebase, because those copy work and record no link.
 */
export interface Ground {
  /** A commit, often a scratch one, with `tree` and with `taken` in its history. */
  commit: string;
  tree: string;
  /** Commits of integration whose work the user's branch has had, with all that came before. */
  taken: string[];
  /** Commits of which it has had only their own change. */
  picked: string[];
}

export interface Sides {
  tip: string;
  base: string;
  lastBase?: string;
}

/** The trailers by which a sync commit tells later syncs and landings what it found. */
export async function recordOf(git: Git, ground: Ground, base: string): Promise<string[]> {
  const lines = [`Liza-Sync: ${base}`];
  for (const commit of await git.independent(ground.taken)) {
    if (!(await git.isAncestor(commit, base))) lines.push(`Liza-Taken: ${commit}`);
  }
  for (const commit of ground.picked) {
    if (!(await holds(git, [base, ...ground.taken], commit))) lines.push(`Liza-Picked: ${commit}`);
  }
  return lines;
}

const holds = async (git: Git, heads: string[], ...commits: string[]): Promise<boolean> =>
  !(await git.run(['rev-list', '-1', ...commits, '--not', ...heads, '--']));

/** The ground with all the work up to `commit` added. */
export async function take(
  git: Git,
  ground: Ground,
  { id, tree }: { id: string; tree: string },
): Promise<Ground & { clean: boolean }> {
  if (await holds(git, [id], ...ground.taken, ...ground.picked)) {
    return { commit: id, tree, taken: [id], picked: [], clean: true };
  }
  const merge = await mergeTrees(git, ground.commit, id);
  return {
    commit: await scratchCommit(git, merge.tree, [ground.commit, id]),
    tree: merge.tree,
    taken: [...ground.taken, id],
    picked: ground.picked,
    clean: !merge.conflicts.length,
  };
}

/** The ground with `commit`'s own change added, if that applies and is new. */
export async function pick(git: Git, ground: Ground, commit: Commit): Promise<Ground | undefined> {
  const [parent] = commit.parents;
  if (!parent) return undefined;
  const sides = { base: await git.treeOf(parent), ours: ground.tree, theirs: commit.tree };
  const { tree, conflicts } = await mergeFrom(git, sides);
  if (conflicts.length || tree === ground.tree) return undefined;
  const scratch = await scratchCommit(git, tree, [ground.commit]);
  return { commit: scratch, tree, taken: ground.taken, picked: [...ground.picked, commit.id] };
}

/** The ground as the previous sync left it. Its tree is that of the base which was synced. */
async function lastGround(git: Git, { tip, base, lastBase }: Sides): Promise<Ground | undefined> {
  async function commitsIn(sync: Commit | undefined, key: string): Promise<string[]> {
    const found = [];
    for (const id of sync ? trailers(sync, key) : []) {
      if (/^[0-9a-f]+$/.test(id) && (await git.isAncestor(id, tip))) found.push(id);
    }
    return found;
  }
  const merges = await readCommits(git, '--first-parent', '--merges', tip, `^${base}`);
  const sync = merges.findLast((merge) => trailers(merge, 'Liza-Sync').length);
  const [synced] = await commitsIn(sync, 'Liza-Sync');

  let last = synced && (await git.isAncestor(synced, base)) ? synced : undefined;
  if (lastBase && (await git.isAncestor(lastBase, tip))) {
    // The caller's note is behind if it was stopped between a sync and writing that down.
    const latest = sync && synced && (await git.isAncestor(lastBase, sync.id)) ? synced : lastBase;
    // Undoing a landing must not take approved work out of integration: it can be landed again.
    const dropped = await readCommits(git, latest, `^${base}`);
    if (!dropped.some(taskOf)) last = latest;
  }
  if (!last) return undefined;
  const tree = await git.treeOf(last);
  const taken = [...new Set([last, ...(await commitsIn(sync, 'Liza-Taken'))])];
  const commit = taken.length > 1 ? await scratchCommit(git, tree, taken) : last;
  return { commit, tree, taken, picked: await commitsIn(sync, 'Liza-Picked') };
}

/** The ground that history and earlier syncs record. Undefined if the sides share nothing. */
export async function recordedGround(git: Git, sides: Sides): Promise<Ground | undefined> {
  const mergeBases = await git.lookUp(['merge-base', '--all', sides.tip, sides.base]);
  let ground = await lastGround(git, sides);
  for (const id of mergeBases?.split('\n') ?? []) {
    if (ground && (await holds(git, ground.taken, id))) continue;
    const tree = await git.treeOf(id);
    // Where integration has since merged the base itself, that merge has settled all before it.
    ground =
      ground && id !== sides.base
        ? await take(git, ground, { id, tree })
        : { commit: id, tree, taken: [...(ground?.taken ?? []), id], picked: ground?.picked ?? [] };
  }
  return ground;
}
