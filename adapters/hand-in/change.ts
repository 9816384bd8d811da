import { validationError } from '../../domain/engine/errors.js';
import type { HandIn } from '../../domain/engine/task/hand-in.js';
import { listSome } from '../../domain/engine/text.js';
import { applyChange, createCommit, mergeTrees, scratchCommit } from '../git/commits.js';
import { type Git, pathInput } from '../git/git.js';
import { type HandInSource, withSpareIndex } from './source.js';

type Change = Pick<HandIn, 'from' | 'commit'>;

/** What the source shares with `others`, whose commits are not the person's change. */
export async function groundOf(
  git: Git,
  { name, head }: HandInSource,
  others: string[],
): Promise<string> {
  const shared = await git.lookUp(['merge-base', '--all', head, ...others]);
  const [first, ...rest] = shared?.split('\n') ?? [];
  if (!first) {
    const message = `${name} shares no history with the base branch. Put its changes on top of that.`;
    throw validationError(message);
  }
  let ground = first;
  for (const commit of rest) {
    const { tree } = await mergeTrees(git, ground, commit);
    ground = await scratchCommit(git, tree, [ground, commit]);
  }
  return ground;
}

/**
 * The ground with the source's merged hand-ins on it, which a squash or an uncommitted file hides
 * from git. Only paths that the source still changes count: to clean a checkout undoes no merge.
 */
export async function withMerged(
  git: Git,
  { head, tree }: HandInSource,
  ground: string,
  merged: Change[],
): Promise<string> {
  if (!merged.length) return ground;
  const touched = new Set([
    ...(await git.changedFiles(ground, tree)),
    ...(await git.list([
      'log',
      '--format=',
      '--name-only',
      '--no-renames',
      '-z',
      head,
      `^${ground}`,
      '--',
    ])),
  ]);
  return withSpareIndex(git, async (spare) => {
    let files = await git.treeOf(ground);
    await spare.run(['read-tree', files]);
    for (const { from, commit } of merged) {
      const after = await applyChange(git, { from, to: commit }, files);
      // In turn, a file's modes and contents before and after, and its path.
      const fields = await git.list(['diff-tree', '-r', '-z', '--no-renames', files, after.tree]);
      const entries = fields.flatMap((path, at) => {
        if (at % 2 === 0 || !touched.has(path) || after.conflicts.includes(path)) return [];
        const [, mode, , blob] = fields[at - 1]?.split(' ') ?? [];
        return `${mode} ${blob}\t${path}`;
      });
      await spare.run(['update-index', '-z', '--index-info'], pathInput(entries));
      files = await spare.run(['write-tree']);
    }
    return files === (await git.treeOf(ground)) ? ground : scratchCommit(git, files, [ground]);
  });
}

/** The files of `tip` with the change on them. */
export async function treeOnto(
  git: Git,
  { source, from, commit }: Change & Pick<HandIn, 'source'>,
  onto: { tip: string; name: string; advice?: string },
): Promise<string> {
  const { tree, conflicts } = await applyChange(git, { from, to: commit }, onto.tip);
  if (!conflicts.length) return tree;
  const { name, advice = `Merge ${name} into it, or rebase it` } = onto;
  throw validationError(
    `${source} conflicts with ${name} in ${listSome(conflicts)}. ${advice}, then run liza review again.`,
  );
}

/** The person's own commits if they bring just the change to `tip`; else one commit that does. */
export async function commitOnto(
  git: Git,
  handIn: HandIn,
  onto: { tip: string; name: string },
  message: string,
): Promise<string> {
  const { from, commit } = handIn;
  const tree = await treeOnto(git, handIn, onto);
  if ((await git.lookUp(['merge-base', '--all', onto.tip, commit])) === from) return commit;
  const written = await git.run(['log', '-1', '--format=%an%n%ae%n%aI', commit, '--']);
  const [name = '', email = '', date = ''] = written.split('\n');
  return createCommit(git, { tree, parents: [onto.tip], message, author: { name, email, date } });
}

/** The source may move on, and git must not collect what was handed in. */
export async function keepChange(git: Git, { from, commit }: Change): Promise<void> {
  for (const id of [from, commit]) await git.run(['update-ref', `refs/liza/handed-in/${id}`, id]);
}
