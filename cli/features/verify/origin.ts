import type { LandingNote } from '../../../domain/review/provenance.js';
import type { Git } from '../../../adapters/git/git.js';
import { readCommits, taskOf } from '../../../adapters/git/history.js';
import { APPROVED_TRAILER } from '../../../adapters/branches/message.js';
import { readNote } from '../../../adapters/branches/notes.js';

export interface CommitOrigin {
  commit: string;
  note?: LandingNote;
}

/** The newest landing of a task on any of these tips. */
export async function originOfTask(
  git: Git,
  id: string,
  tips: string[],
): Promise<CommitOrigin | undefined> {
  const commits = tips.length
    ? await readCommits(git, '-F', `--grep=Liza-Task: ${id}`, ...tips)
    : [];
  for (const commit of commits.filter((one) => taskOf(one) === id).reverse()) {
    const note = await readNote(git, commit.id);
    if (note) return { commit: commit.id, note };
  }
  return undefined;
}

/** The landing with which `commit` came onto the branch. Undefined if it is not on it. */
export async function originOfCommit(
  git: Git,
  commit: string,
  tip?: string,
): Promise<CommitOrigin | undefined> {
  const own = await readNote(git, commit);
  if (own) return { commit, note: own };
  if (!tip) return undefined;
  // A squashed landing has no parent that was reviewed, and only names it.
  const landing = (await readCommits(git, '-F', `--grep=${APPROVED_TRAILER}: ${commit}`, tip)).at(
    -1,
  );
  const named = landing && (await readNote(git, landing.id));
  if (named) return { commit: landing.id, note: named };
  if (!(await git.isAncestor(commit, tip))) return undefined;
  // Each note leads to the landing before it. The oldest that holds the commit brought it.
  let origin: CommitOrigin = { commit: tip };
  for (let id: string | undefined = tip; id && (await git.isAncestor(commit, id));) {
    const note: LandingNote | undefined = await readNote(git, id);
    origin = { commit: id, note };
    id = note?.kind === 'sync' ? note.onto : await git.commitOf(`${id}^`);
  }
  return origin;
}
