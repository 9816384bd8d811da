import type { ExportedTask } from '../../domain/board/exported-task.js';
import { taskBranch } from '../../domain/names.js';
import type { RolePair } from '../../domain/role-pair.js';
import type { Phase } from '../../domain/task/task.js';
import type { Text } from '../../domain/text.js';
import { readNote } from '../merging/notes.js';
import type { Workplace } from '../project/settings.js';
import { readClaim, writeClaim } from '../steps/claims.js';
import type { Applicant } from './board-activities.js';
import { storeText } from './store.js';

/** By task id, the newest commit of the integration or base branch that says it merged it. */
export async function landingsIn({ git, settings }: Workplace): Promise<Map<string, string>> {
  const branches = [settings.config.integrationBranch, settings.baseBranch];
  const tips = (await Promise.all(branches.map((name) => git.tipOf(name)))).flatMap((t) => t ?? []);
  const format = '--format=%H %(trailers:key=Liza-Task,valueonly,separator=%x20)';
  const landings = new Map<string, string>();
  for (const line of (await git.run(['log', '--grep=^Liza-Task: ', format, ...tips])).split('\n')) {
    const [commit, id] = line.split(' ');
    if (commit && id && !landings.has(id)) landings.set(id, commit);
  }
  return landings;
}

/** An export can be edited, so no approval in it counts: only git can say that a task merged. */
async function phaseOf(place: Workplace, row: ExportedTask, landed?: string): Promise<Phase> {
  const store = (text: string): Promise<Text> => storeText(place.project, text);
  const blocked = async (reason: string): Promise<Phase> => ({
    name: 'blocked',
    reason: await store(reason),
    questions: row.blocked_questions,
    resume: { name: 'initial' },
  });
  const merged = async (mergeCommit: string): Promise<Phase> => ({
    name: 'merged',
    mergeCommit,
    onto: (await readNote(place.git, mergeCommit))?.onto ?? `${mergeCommit}^`,
    revertCommit: row.revert_commit,
  });
  if (row.status === 'MERGED') {
    const mergeCommit =
      (row.merge_commit && (await place.git.commitOf(row.merge_commit))) || landed;
    if (mergeCommit) return merged(mergeCommit);
    return blocked('The export says it was merged, but this repository does not hold that commit.');
  }
  const reason = await store(row.rescope_reason ?? 'See its history.');
  if (row.status === 'ABANDONED') return { name: 'abandoned', reason };
  if (row.status === 'SUPERSEDED') return { name: 'superseded', reason, by: row.superseded_by };
  // The export may be a moment older than the merge. An id can be used twice, so the date decides.
  if (landed) {
    const landedAt = await place.git.run(['show', '-s', '--format=%ct', landed]);
    const isLater = (Number(landedAt) + 1) * 1000 >= Date.parse(row.created ?? '');
    if (isLater) return merged(landed);
  }
  return row.status === 'BLOCKED' ? blocked(row.blocked_reason ?? 'Blocked.') : { name: 'initial' };
}

/** Turns a row of an export back into a task. An unfinished one goes on from its branch. */
export async function revive(
  place: Workplace,
  row: ExportedTask,
  { pair, landing }: { pair: RolePair; landing?: string },
): Promise<Applicant> {
  const { project, git } = place;
  const store = (text: string): Promise<Text> => storeText(project, text);
  const description = row.description ?? row.id;
  const phase = await phaseOf(place, row, landing);
  const isOpen = phase.name === 'initial' || phase.name === 'blocked';
  const hasWork = row.iteration > 0 && Boolean(await git.tipOf(taskBranch(row.id)));
  if (hasWork && !(await readClaim(project, row.id))) {
    await writeClaim(project, row.id, { isSetUp: true, made: [], envFiles: [] });
  }
  const history = [];
  for (const { reason, ...entry } of row.history) {
    history.push({ ...entry, reason: reason && (await store(reason)) });
  }
  const rejection = isOpen && row.rejection_reason;
  return {
    id: row.id,
    pair,
    type: row.type ?? 'coding',
    priority: row.priority,
    dependsOn: row.depends_on,
    specRef: row.spec_ref,
    description: await store(description),
    doneWhen: await store(row.done_when ?? description),
    scope: row.scope && (await store(row.scope)),
    past: {
      ...(row.created && { created: row.created }),
      phase,
      iteration: row.iteration,
      forgivenIterations: row.iteration,
      reviewCyclesTotal: row.review_cycles_total,
      worktree: isOpen && hasWork ? 'in-use' : 'none',
      baseCommit: row.base_commit && (await git.commitOf(row.base_commit)),
      reviewCommit: row.review_commit && (await git.commitOf(row.review_commit)),
      savedRefs: row.saved_refs,
      notes: rejection ? [{ kind: 'review', text: await store(rejection) }] : [],
      runs: row.runs,
      history: [...history, { time: new Date().toISOString(), event: 'imported' }],
    },
  };
}
