import { parseNote } from '../../../adapters/branches/notes.js';
import type { Git } from '../../../adapters/git/git.js';
import { readCommits } from '../../../adapters/git/history.js';
import { mergeWork } from '../../../adapters/git/merge-work.js';
import { isCode } from '../../../adapters/toolchain/file-kinds.js';
import { notFoundError } from '../../../domain/engine/errors.js';
import { listSome, shortHash } from '../../../domain/engine/text.js';
import { type LandingNote, NOTES_REF, type TaskNote } from '../../../domain/review/provenance.js';

interface Landed {
  id: string;
  tree: string;
  parents: string[];
  subject: string;
  note?: LandingNote;
}

export interface VerifyRemark {
  commit: string;
  subject: string;
  problem: string;
}

interface Verification {
  commits: number;
  tasks: string[];
  faults: VerifyRemark[];
  warnings: VerifyRemark[];
  /** Those of `tasks` that brought code which no check covered. */
  unchecked: string[];
}

const MOST_FAULTS = 50;

async function notedCommits(git: Git): Promise<Map<string, Landed>> {
  const listing = (await git.lookUp(['notes', `--ref=${NOTES_REF}`, 'list'])) ?? '';
  const input = listing.replace(/^\w+ /gm, '');
  if (!input) return new Map();
  const flags = [
    '--no-walk',
    '--ignore-missing',
    '--stdin',
    '-z',
    '--no-notes',
    `--notes=${NOTES_REF}`,
  ];
  const records = await git.list(['log', ...flags, '--format=%H %T %P%n%s%n%N'], {
    input: `${input}\n`,
  });
  return new Map(
    records.map((record) => {
      const [ids = '', subject = '', ...note] = record.split('\n');
      const [id = '', tree = '', ...parents] = ids.trim().split(' ');
      return [id, { id, tree, parents, subject, note: parseNote(note.join('\n')) }];
    }),
  );
}

async function taskProblem(
  git: Git,
  commit: Landed,
  note: TaskNote,
  isLast: boolean,
): Promise<string | undefined> {
  const doerRuns = note.doers.map(({ run }) => run);
  const valid = note.approvals.filter(
    ({ commit, run }) => commit === note.approved && !doerRuns.includes(run),
  );
  if (new Set(valid.map(({ run }) => run)).size < Math.max(1, note.quorum)) {
    return `task ${note.task} has too few approvals of ${shortHash(note.approved)}`;
  }
  if (note.items.some(({ number }) => valid.some(({ accepted }) => !accepted.includes(number)))) {
    return `task ${note.task} has a declared item that a reviewer did not accept`;
  }
  if (note.gates.some(({ outcome, advisory }) => outcome === 'failed' && !advisory)) {
    return `task ${note.task} failed a gate`;
  }
  // After a squash or a rebase, git may have dropped the approved commit.
  if (!isLast || !(await git.commitOf(note.approved))) return undefined;
  const merge = await mergeWork(git, note.onto, note.approved);
  return merge.tree === commit.tree
    ? undefined
    : `it holds more or less than task ${note.task}'s approved change`;
}

async function uncheckedFiles(
  git: Git,
  commit: Landed,
  { unchecked, checked, onto }: LandingNote & TaskNote,
): Promise<string[]> {
  if (checked.receipts.some(({ advisory }) => !advisory)) return unchecked ?? [];
  return unchecked ?? (await git.changedFiles(onto, commit.id)).filter(isCode);
}

/** Accounts for each commit on the branch's own line, from git alone, back to where Liza began. */
export async function verifyBranch(git: Git, tip: string, since?: string): Promise<Verification> {
  const noted = await notedCommits(git);
  if (!noted.size) {
    throw notFoundError(
      `This repository has no ${NOTES_REF}. In a clone, get it with: git fetch origin ${NOTES_REF}:${NOTES_REF}`,
    );
  }
  const result: Verification = { commits: 0, tasks: [], faults: [], warnings: [], unchecked: [] };
  const trees = new Map<string, string>();
  let later: LandingNote | undefined;

  for (
    let id: string | undefined = tip;
    id && !trees.has(id) && result.faults.length < MOST_FAULTS;
  ) {
    if (since && (await git.isAncestor(id, since))) break;
    const commit: Landed | undefined = noted.get(id) ?? (await readCommits(git, '-1', id))[0];
    if (!commit) break;
    const { note, subject, parents }: Landed = commit;
    const remark = (problem: string): VerifyRemark => ({ commit: commit.id, subject, problem });
    trees.set(id, commit.tree);
    result.commits += 1;
    id = note?.kind === 'sync' ? note.onto : parents[0];
    if (!note) {
      result.faults.push(remark('Liza did not land it: it has no approval and no receipt'));
      continue;
    }

    const { checked } = note;
    const receipts = checked.receipts.filter(({ advisory }) => !advisory);
    if (
      trees.get(checked.commit) !== checked.tree ||
      receipts.some(({ tree }) => tree !== checked.tree)
    ) {
      result.faults.push(remark('its receipt is for a tree that the branch never had'));
    } else if (
      receipts.some(({ outcome, knownFailures }) => outcome !== 'passed' && !knownFailures)
    ) {
      if (note.kind === 'sync')
        result.warnings.push(remark('the base was failing, and a person chose to go on'));
      else result.faults.push(remark('its receipt is not green'));
    }
    const excused = receipts.filter(({ knownFailures }) => knownFailures);
    if (excused.length && checked.commit === commit.id)
      result.warnings.push(...excused.map(({ name, note: why }) => remark(`${name}: ${why}`)));
    if (note.kind === 'task') {
      const isLast = later?.kind !== 'task' || later.approved !== note.approved;
      const problem = await taskProblem(git, commit, note, isLast);
      if (problem) result.faults.push(remark(problem));
      if (isLast) result.tasks.unshift(note.task);
      const files = isLast ? await uncheckedFiles(git, commit, note) : [];
      if (files.length) {
        const by = note.cleared?.kinds.includes('unchecked') && `${note.cleared.by}'s approval`;
        const why = `no check covered ${listSome(files)}: it was merged on ${by || 'review alone'}`;
        result.warnings.push(remark(why));
        result.unchecked.unshift(note.task);
      }
    }
    later = note;
  }
  return result;
}
