import { withLastLines, withTrailers } from '../../../adapters/branches/message.js';
import { applyChange, createCommit } from '../../../adapters/git/commits.js';
import type { Git } from '../../../adapters/git/git.js';
import type { Commit } from '../../../adapters/git/history.js';
import type { Landing } from './landings.js';

/** A landing as a person is told of it. */
export interface ListedLanding {
  id: string;
  subject: string;
  commit: string;
}

export type Copies =
  | { outcome: 'copied'; to: string; tasks: ListedLanding[]; reverts: ListedLanding[] }
  | { outcome: 'conflict'; task: string; paths: string[] };

/** The commit of a line that this one is Liza's copy of. */
export const copiedFrom = ({ message }: Commit): string | undefined =>
  /^\(cherry picked from commit (\w+)\)\n\n?Liza-/m.exec(message)?.[1];

function messageOf({ task, kind, commit }: Landing): string {
  const own = commit.message.match(/^Liza-[\w-]+: .*$/gm) ?? [];
  const lines = own.length || kind === 'revert' ? own : [`Liza-Task: ${task}`];
  // By this line, a later sync knows that the user's branch has had the work.
  const words = commit.message
    .replace(/^Liza-[\w-]+: .*\n?/gm, '')
    .replace(`Merge ${task}: `, '')
    .trim();
  const body = withLastLines(words, `(cherry picked from commit ${commit.id})`);
  return withTrailers(body, `${lines.join('\n')}\n`);
}

/** Copies the changes onto `head`, one commit each, and moves no ref. */
export async function copyLandings(git: Git, head: string, landings: Landing[]): Promise<Copies> {
  const listed: Record<Landing['kind'], ListedLanding[]> = { task: [], revert: [] };
  const undone = new Set(
    landings
      .filter(({ kind }) => kind === 'revert')
      .map(({ task }) => task)
      .filter((id) => landings.some(({ kind, task }) => kind === 'task' && task === id)),
  );
  let to = head;
  for (const landing of landings.filter(({ task }) => !undone.has(task))) {
    const { kind, task, onto, commit, summary } = landing;
    const { tree, conflicts } = await applyChange(git, { from: onto, to: commit.id }, to);
    if (conflicts.length) return { outcome: 'conflict', task, paths: conflicts };
    if (tree === (await git.treeOf(to))) continue;
    to = await createCommit(git, { tree, parents: [to], message: messageOf(landing) });
    listed[kind].push({ id: task, subject: summary, commit: to });
  }
  return { outcome: 'copied', to, tasks: listed.task, reverts: listed.revert };
}
