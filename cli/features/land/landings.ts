import { NOTES_REF, type LandingNote } from '../../../domain/review/provenance.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { headline } from '../../../domain/engine/text.js';
import type { Ground } from '../../../adapters/git/common-ground.js';
import type { Git } from '../../../adapters/git/git.js';
import {
  readCommits,
  REVERTS_TRAILER,
  trailers,
  type Commit,
} from '../../../adapters/git/history.js';
import { APPROVED_TRAILER } from '../../../adapters/branches/message.js';
import { parseNote } from '../../../adapters/branches/notes.js';

/** The change by which a task came onto a line, or was taken out again. */
export interface Landing {
  kind: 'task' | 'revert';
  task: string;
  summary: string;
  onto: string;
  /** The last of its commits on the line. */
  commit: Commit;
}

/** What a line has that some other commit lacks. */
export interface LineWork {
  /** Oldest first. */
  landings: Landing[];
  /** Commits that are no approved work: put there by hand, or of a base that has dropped them. */
  strays: Commit[];
}

/** The task's landing and its revert, as the board has them. */
export async function landingsOfTask(git: Git, task: Task): Promise<Landing[]> {
  const { id, phase } = task;
  if (phase.name !== 'merged' || task.delivery) return [];
  const read = async (name?: string): Promise<Commit | undefined> =>
    name ? (await readCommits(git, '--ignore-missing', '-1', name))[0] : undefined;
  const [commit, revert] = [await read(phase.mergeCommit), await read(phase.revertCommit)];
  const onto = await git.commitOf(phase.onto);
  if (!commit || !onto) return [];
  const summary = headline(task.description, 72);
  const merged: Landing = { kind: 'task', task: id, summary, onto, commit };
  return revert ? [merged, revertOf(id, revert)] : [merged];
}

const revertOf = (task: string, commit: Commit): Landing => ({
  kind: 'revert',
  task,
  summary: commit.subject,
  onto: commit.parents[0] ?? commit.id,
  commit,
});

async function notesIn(git: Git, range: string[]): Promise<Map<string, LandingNote | undefined>> {
  const flags = ['-z', '--no-notes', `--notes=${NOTES_REF}`, '--format=%H%n%N'];
  const records = await git.list(['log', ...flags, ...range, '--']);
  return new Map(
    records.map((record) => {
      const [id = '', ...note] = record.split('\n');
      return [id, parseNote(note.join('\n'))];
    }),
  );
}

/** The commits that none of the landings brought. Both lists have parents first. */
function outside(commits: Commit[], landings: Landing[]): Commit[] {
  const unseen = new Map(commits.map((commit) => [commit.id, commit]));
  const brought = new Set<string>();
  function walk(from: string, seen?: Set<string>): void {
    const pending = [from];
    for (const id of pending) {
      const commit = unseen.get(id);
      if (!commit) continue;
      unseen.delete(id);
      seen?.add(id);
      pending.push(...commit.parents);
    }
  }
  for (const { onto, commit } of landings) {
    walk(onto);
    walk(commit.id, brought);
  }
  return commits.filter(({ id }) => !brought.has(id));
}

/**
 * Goes by Liza's notes, since an amended commit keeps its trailers and loses its note. Imported
 * work has no notes, so the board is asked about whatever they leave over.
 */
export async function readLine(
  git: Git,
  { tip, without }: { tip: string; without: string },
  board: () => Task[],
): Promise<LineWork> {
  const range = [tip, `^${without}`];
  const [commits, notes] = await Promise.all([readCommits(git, ...range), notesIn(git, range)]);
  const found = new Map<string, Landing>();
  for (const commit of commits) {
    const note = notes.get(commit.id);
    if (note?.kind === 'revert') found.set(commit.id, revertOf(note.task, commit));
    if (note?.kind !== 'task') continue;
    const { task, onto } = note;
    // A rebased task has the same note on each of its commits.
    const [parent = ''] = commit.parents;
    if (found.get(parent)?.onto === onto) found.delete(parent);
    found.set(commit.id, { kind: 'task', task, summary: headline(note.summary, 72), onto, commit });
  }
  const isSync = (commit: Commit): boolean =>
    notes.get(commit.id)?.kind === 'sync' && trailers(commit, 'Liza-Sync').length > 0;
  const sorted = (): LineWork => {
    const landings = commits.flatMap(({ id }) => found.get(id) ?? []);
    return { landings, strays: outside(commits, landings).filter((commit) => !isSync(commit)) };
  };

  const noted = sorted();
  if (!noted.strays.length) return noted;
  const unknown = new Set(noted.strays.map(({ id }) => id));
  for (const task of board()) {
    if (task.phase.name !== 'merged' || !unknown.has(task.phase.mergeCommit)) continue;
    for (const landing of await landingsOfTask(git, task)) found.set(landing.commit.id, landing);
  }
  return sorted();
}

const MARK = new RegExp(`(?:${APPROVED_TRAILER}|${REVERTS_TRAILER}): \\w+`, 'g');

/** What a copy or a squash of the commit repeats. */
const marksOf = ({ message }: Commit): string[] => message.match(MARK) ?? [];

/** Those that the branch at `head` has not had: by a merge, a squash, a rebase or a copy. */
export async function lacking(
  git: Git,
  { head, ground }: { head: string; ground?: Ground },
  landings: Landing[],
): Promise<Landing[]> {
  const [first] = landings;
  if (!first) return [];
  const { taken = [], picked = [] } = ground ?? {};
  const input = landings.map(({ commit }) => `${commit.id}\n`).join('');
  const absent = await git.run(
    ['rev-list', '--stdin', ...[head, ...taken].map((id) => `^${id}`), '--'],
    { input },
  );
  const unseen = new Set(absent.split('\n').filter((id) => !picked.includes(id)));
  const later = await readCommits(git, '-F', '--grep=Liza-', head, `^${first.onto}`);
  const copied = new Set(later.flatMap(marksOf));

  const lacked = [];
  for (const landing of landings) {
    const { onto, commit } = landing;
    if (!unseen.has(commit.id) || copied.has(marksOf(commit).at(-1) ?? '')) continue;
    const own = picked.length ? await readCommits(git, '--no-merges', commit.id, `^${onto}`) : [];
    if (!own.length || own.some(({ id }) => unseen.has(id))) lacked.push(landing);
  }
  return lacked;
}
