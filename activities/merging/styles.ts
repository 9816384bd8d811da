import { messageFor, trailersOf, withTrailers } from '../../adapters/branches/message.js';
import { applyChange, createCommit } from '../../adapters/git/commits.js';
import type { Git } from '../../adapters/git/git.js';
import { readCommits } from '../../adapters/git/history.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { fullText } from '../../adapters/store/texts.js';
import type { Task } from '../../domain/engine/task/task.js';

interface Merge {
  task: Task;
  commit: string;
  onto: string;
  /** What merging `commit` into `onto` gives. Every style must end at this tree. */
  tree: string;
}

/** Undefined where the commits cannot be replayed one by one, as after a resolved conflict. */
async function replay(git: Git, { task, commit, onto, tree }: Merge): Promise<string | undefined> {
  let tip = onto;
  for (const step of await readCommits(git, commit, `^${onto}`)) {
    const [parent, second] = step.parents;
    if (!parent || second) return undefined;
    const picked = await applyChange(git, { from: parent, to: step.id }, tip);
    if (picked.conflicts.length) return undefined;
    const author = await git.run(['show', '-s', '--format=%an%n%ae%n%aI', step.id]);
    const [name = '', email = '', date = ''] = author.split('\n');
    const message = withTrailers(step.message, trailersOf(task));
    tip = await createCommit(git, {
      tree: picked.tree,
      parents: [tip],
      message,
      author: { name, email, date },
    });
  }
  return tip !== onto && (await git.treeOf(tip)) === tree ? tip : undefined;
}

/** Writes the task's commits on top of `onto` in the configured style, and gives the last. */
export async function writeLanding(
  { git, project, settings }: RepoContext,
  merge: Merge,
): Promise<string> {
  const { task, commit, onto, tree } = merge;
  const { style } = settings.config.merge;
  const replayed = style === 'rebase' && (await replay(git, merge));
  if (replayed) return replayed;
  const message = messageFor(task, (text) => fullText(project, text), settings.config.merge);
  return createCommit(git, { tree, parents: style === 'merge' ? [onto, commit] : [onto], message });
}
