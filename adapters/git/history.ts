import parseDiff from 'parse-diff';
import type { Git } from './git.js';

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  subject: string;
  message: string;
  /** Author, date and subject: what a rebase, a cherry-pick and an amend all keep. */
  stamp: string;
  /** Whether it was committed later than it was written, as a copy is. */
  replayed: boolean;
}

export interface CommitWithFiles extends Commit {
  /** Changed against the first parent. */
  files: string[];
}

export interface Lines {
  added: Set<string>;
  removed: Set<string>;
  /** The blobs that it results in, which is all there is to compare of a binary file. */
  blobs: Set<string>;
}

/** The commits that these arguments of `rev-list` select, parents first. */
export async function readCommits(git: Git, ...range: string[]): Promise<Commit[]> {
  const format = '--format=%H %T %P%n%at %ct %ae%n%s%n%B%x00';
  const flags = ['--topo-order', '--reverse', '--no-commit-header', format];
  return (await git.list(['rev-list', ...flags, ...range, '--'])).map((record) => {
    const [ids = '', authorship = '', subject = '', ...body] = record.trimStart().split('\n');
    const [id = '', tree = '', ...parents] = ids.trim().split(' ');
    const [written, committed, author] = authorship.split(' ');
    const stamp = `${author} ${written} ${subject}`;
    const message = body.join('\n');
    return { id, tree, parents, subject, message, stamp, replayed: written !== committed };
  });
}

export const trailers = ({ message }: Commit, key: string): string[] =>
  message
    .slice(message.trimEnd().lastIndexOf('\n\n') + 1)
    .split('\n')
    .filter((line) => line.startsWith(`${key}: `))
    .map((line) => line.slice(key.length + 2).trim());

export const REVERTS_TRAILER = 'Liza-Reverts';

export const taskOf = (commit: Commit): string | undefined => trailers(commit, 'Liza-Task').at(-1);

function diffOf(git: Git, commits: Commit[], flags: string[]): Promise<string> {
  const input = commits.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(' ')}\n`);
  return git.run(['diff-tree', '--stdin', '--root', '-r', ...flags], { input: input.join('') });
}

export async function withFiles(git: Git, commits: Commit[]): Promise<CommitWithFiles[]> {
  const steps = new Map(
    commits.map((commit): [string, CommitWithFiles] => [commit.id, { ...commit, files: [] }]),
  );
  const fields = (await diffOf(git, commits, ['-z'])).split('\0');
  let step: CommitWithFiles | undefined;
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] ?? '';
    if (!field.startsWith(':')) step = steps.get(field);
    else step?.files.push(fields[++at] ?? '');
  }
  return [...steps.values()];
}

/** What a commit changes, less lines such as `}` that say nothing of where they come from. */
export async function linesOf(git: Git, commit: Commit): Promise<Lines> {
  const lines: Lines = { added: new Set(), removed: new Set(), blobs: new Set() };
  for (const { index = [], chunks } of parseDiff(
    await diffOf(git, [commit], ['-U0', '--full-index']),
  )) {
    if (index[0]) lines.blobs.add(index[0].split('..')[1] ?? '');
    for (const { type, content } of chunks.flatMap(({ changes }) => changes)) {
      if (/^[+-].*[\p{L}\p{N}]/u.test(content))
        lines[type === 'add' ? 'added' : 'removed'].add(content.slice(1));
    }
  }
  return lines;
}
