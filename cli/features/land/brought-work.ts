import type { TreeMerge } from '../../../adapters/git/commits.js';
import type { Git } from '../../../adapters/git/git.js';
import type { Commit } from '../../../adapters/git/history.js';
import { reconcile } from '../../../adapters/git/sync.js';
import { gitError } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { count, headline, listSome, shortHash } from '../../../domain/engine/text.js';
import { copyLandings, type ListedLanding } from './copy-landings.js';
import { lacking, type Landing, type LineWork, readLine } from './landings.js';

/** What merging `to` into some branch gives. */
export interface Brought extends TreeMerge {
  to: string;
  /** Oldest first. */
  tasks: ListedLanding[];
  reverts: ListedLanding[];
  /** Commits of the line that stay behind. */
  leftOut: ListedLanding[];
}

/** How a line stands to a branch. `landings` are only those that the branch has not had. */
export type Comparison = LineWork & TreeMerge & { head: string; tip: string };

export const nameCommits = (commits: Pick<ListedLanding, 'commit' | 'subject'>[]): string =>
  listSome(
    commits.map(({ commit, subject }) => `${shortHash(commit)} (${headline(subject, 50)})`),
    3,
  );

const listed = ({ id: commit, subject }: Commit, id = commit): ListedLanding => ({
  id,
  subject,
  commit,
});

/** Undefined if the two share no history. */
export async function compareLine(
  git: Git,
  { head, tip }: { head: string; tip: string },
  board: () => Task[],
): Promise<Comparison | undefined> {
  const merge = await reconcile(git, { tip, base: head });
  if (!merge) return undefined;
  const { tree, conflicts, ground } = merge;
  const { landings, strays } = await readLine(git, { tip, without: head }, board);
  const lacked = await lacking(git, { head, ground }, landings);
  return { head, tip, tree, conflicts, strays, landings: lacked };
}

/** The line as it is. Only for one with no strays, which a merge would bring too. */
export function wholeLine({ tip, tree, conflicts, landings }: Comparison): Brought {
  const those = (wanted: Landing['kind']): ListedLanding[] =>
    landings.filter(({ kind }) => kind === wanted).map(({ commit, task }) => listed(commit, task));
  const [tasks, reverts] = [those('task'), those('revert')];
  return { to: tip, tree, conflicts, tasks, reverts, leftOut: [] };
}

/** The landings alone, copied onto `head`. `next` is the advice for one that does not apply. */
export async function copiedWork(
  git: Git,
  { head, landings, strays }: LineWork & { head: string },
  next: string,
): Promise<Brought> {
  const leftOut = strays.map((commit) => listed(commit));
  const copies = await copyLandings(git, head, landings);
  if (copies.outcome === 'conflict') {
    const without = leftOut.length
      ? `\nIt may need what is left out, ${count(leftOut.length, 'commit')} that no task made: ${nameCommits(leftOut)}.`
      : '';
    throw gitError(
      `Nothing was changed: task ${copies.task} does not apply by itself, in ${listSome(copies.paths)}.` +
        `${without}\nNext: ${next}`,
    );
  }
  const { to, tasks, reverts } = copies;
  return { to, tree: await git.treeOf(to), conflicts: [], tasks, reverts, leftOut };
}

/** Copies that spare the branch a merge commit. Undefined if there would be none, or copies give other files. */
export async function linearWork(git: Git, compared: Comparison): Promise<Brought | undefined> {
  const { head, tip, tree, conflicts, landings } = compared;
  const isStraight =
    (await git.isAncestor(head, tip)) &&
    !(await git.run(['rev-list', '--merges', '-1', tip, `^${head}`, '--']));
  if (isStraight || conflicts.length) return undefined;
  const copies = await copyLandings(git, head, landings);
  if (copies.outcome === 'conflict' || (await git.treeOf(copies.to)) !== tree) return undefined;
  const { to, tasks, reverts } = copies;
  return { to, tree, conflicts, tasks, reverts, leftOut: [] };
}
