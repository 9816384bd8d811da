import { messageOf } from '../../domain/engine/errors.js';
import { redactorFor } from '../secrets/redactor.js';
import { createCommit } from '../git/commits.js';
import { type Git, pathInput } from '../git/git.js';
import { settleSite } from '../private-git-dir/collect.js';
import { namePaths, pathOfEntry } from '../system/paths.js';
import { clearRefLock } from '../git/saved-refs.js';
import { sortIgnored } from './keep-ignored.js';
import { mendIndex, stageFiles, survey, type TaskTree, withScratchIndex } from './staging.js';
import { startingPoint } from './task-commit.js';
import { discard, findWorktree, type WorktreeSite, withSite } from '../git/worktree-registry.js';
import { type Checkout, commitsSetAside, mergeHeads } from '../git/worktree-state.js';
import { openWorktree, otherUserOf } from './worktrees.js';

interface Retirement {
  /** Where the work is kept. It has a suffix if the ref asked for held other work. */
  ref?: string;
  /** Why the worktree stays. */
  keptWorktree?: string;
}

interface Snapshot {
  commit?: string;
  obstacles: string[];
}

const present = (commits: (string | undefined)[]): string[] =>
  commits.filter((commit) => commit !== undefined);

/** One commit that reaches all `heads`, and has the files of the first unless given others. */
async function gather(
  git: Git,
  heads: string[],
  uncommitted?: { files: string; staged?: string; remarks: string[] },
): Promise<string | undefined> {
  const independent = await git.independent(heads);
  const [first] = heads;
  if (!first || (!uncommitted && independent.length === 1)) return independent[0];

  const tree = uncommitted?.files ?? (await git.treeOf(first));
  const parents = [...new Set([first, ...independent])];
  // The same work gives the same message, by which a repeat knows that it is saved already.
  const contents = [tree, ...present([uncommitted?.staged]), ...parents].join(' ');
  if (uncommitted?.staged) {
    const staged = { tree: uncommitted.staged, parents: [first], message: 'Save staged files\n' };
    parents.push(await createCommit(git, { ...staged, unsigned: true }));
  }
  const remarks = uncommitted?.remarks ?? [];
  const message = ['Save unfinished work', ...remarks, `Liza-Saved: ${contents}\n`].join('\n\n');
  return createCommit(git, { tree, parents, message, unsigned: true });
}

/**
 * A commit with the worktree's files, whose history has all its other work. Moves no ref. Ignored
 * files are in it only for a worktree that is `leaving` its site, since no task may go on from them.
 */
export async function snapshotWork(
  worktree: Checkout,
  tree: TaskTree,
  leaving?: WorktreeSite,
): Promise<Snapshot> {
  const { head, tip, parent } = await startingPoint(worktree.git, tree.branch);
  const parents = [parent, ...(await mergeHeads(worktree))];
  await mendIndex(worktree, parent);
  const scratch = await withScratchIndex(worktree);
  const { git } = scratch;
  const found = await survey(scratch, tree, { parents, scope: 'all' });
  // A tree cannot hold a conflict, so those paths are staged as the files now have them.
  const unmerged = (await git.list(['ls-files', '--unmerged', '-z'])).map(pathOfEntry);
  await git.run(['update-index', '--add', '--remove', '-z', '--stdin'], pathInput(unmerged));
  const index = await git.run(['write-tree']);
  const { kept = [], dropped = [] } = leaving
    ? await sortIgnored(scratch, found.isLeftOut, () => redactorFor(leaving.root))
    : {};
  if (kept.length)
    await git.run(['update-index', '--add', '--replace', '-z', '--stdin'], pathInput(kept));
  const files = await stageFiles(git, found);
  const remarks = [
    ...(kept.length ? [`With files that git ignores: ${namePaths(kept)}.`] : []),
    ...(dropped.length ? [`Without these, as secret or too large: ${namePaths(dropped)}.`] : []),
  ];

  const committed = await git.treeOf(parent);
  const staged = index === files || index === committed ? undefined : index;
  const heads = present([...parents, head, tip, ...(await commitsSetAside(worktree))]);
  const uncommitted = staged || files !== committed ? { files, staged, remarks } : undefined;
  return { commit: await gather(git, heads, uncommitted), obstacles: found.obstacles };
}

async function collect(site: WorktreeSite, tree: TaskTree, tip?: string): Promise<Snapshot> {
  const worktree = await openWorktree(site, { branch: tree.branch, commit: tip ?? 'HEAD' });
  if (worktree) return snapshotWork(worktree, tree, site);
  const remains = await findWorktree(site);
  const head =
    remains?.stage === 'complete'
      ? await site.user.pinnedTo(site.root, remains.gitDir).commitOf('HEAD')
      : undefined;
  return { commit: await gather(site.user, present([head, tip])), obstacles: [] };
}

async function holds(git: Git, ref: string, commit: string): Promise<boolean> {
  if (await git.isAncestor(commit, ref)) return true;
  const [saved, fresh] = await Promise.all(
    [ref, commit].map((it) =>
      git.run(['log', '-1', '--format=%(trailers:key=Liza-Saved,valueonly)', it, '--']),
    ),
  );
  return Boolean(saved?.trim()) && saved === fresh;
}

/** Saves under `ref`, `ref-2`, `ref-3`…, unless the last of them has it. Returns the last. */
async function save(site: WorktreeSite, ref: string, commit?: string): Promise<string | undefined> {
  let last: string | undefined;
  let free = ref;
  for (let number = 2; await site.user.commitOf(free); number++) {
    [last, free] = [free, `${ref}-${number}`];
  }
  if (!commit || (last && (await holds(site.user, last, commit)))) return last;
  await clearRefLock(site, free);
  await site.user.run(['update-ref', '--no-deref', free, commit, '']);
  return free;
}

/** Keeps all work under `ref`, and only then removes the worktree and its branch. */
export function retireWorktree(
  git: Git,
  tree: TaskTree,
  { ref, mergedInto }: { ref: string; mergedInto?: string },
): Promise<Retirement> {
  return withSite(git, tree.path, async (site) => {
    let tip: string | undefined;
    let saved: Retirement;
    try {
      await settleSite(site);
      tip = await git.tipOf(tree.branch);
      const { commit, obstacles } = await collect(site, tree, tip);
      const merged = commit && mergedInto && (await git.isAncestor(commit, mergedInto));
      const savedAs = await save(site, ref, merged ? undefined : commit);
      saved = savedAs ? { ref: savedAs } : {};
      if (obstacles.length) {
        const advice = `No ref can hold that. Take what you need from ${site.path}, then delete it.`;
        return { ...saved, keptWorktree: [...obstacles, advice].join(' ') };
      }
    } catch (error) {
      return { keptWorktree: `The work in ${site.path} could not be saved. ${messageOf(error)}` };
    }

    const worktree = await findWorktree(site);
    if (worktree) await discard(site, worktree);
    // A branch that someone has checked out stays, or their checkout would be on no commit.
    if (tip && !(await otherUserOf(site, tree.branch))) {
      await clearRefLock(site, `refs/heads/${tree.branch}`);
      await git.run(['update-ref', '--no-deref', '-d', `refs/heads/${tree.branch}`, tip]);
    }
    return saved;
  });
}
