import type { ExportedTask } from '../../domain/board/exported-task.js';
import { taskBranch } from '../../domain/engine/names.js';
import type { RolePair } from '../../domain/engine/role-pair.js';
import type { Lineage, Note, Phase } from '../../domain/engine/task/task.js';
import type { Text } from '../../domain/engine/text.js';
import { compact } from '../../domain/input/fields.js';
import type { Applicant } from '../../domain/tasks/draft.js';
import { readNote } from '../branches/notes.js';
import { toYaml } from '../exports/state.js';
import { storeText } from '../store/texts.js';
import { worktreeOf } from '../store/work-folder.js';
import { takeOverWorktree } from '../worktrees/foreign.js';
import { readClaim, writeClaim } from './claims.js';
import type { RepoContext } from './repo-context.js';

async function tipsOf({ git, settings }: RepoContext): Promise<string[]> {
  const branches = [settings.config.integrationBranch, settings.baseBranch];
  return (await Promise.all(branches.map((name) => git.tipOf(name)))).flatMap((tip) => tip ?? []);
}

/** By task id, the newest commit of the integration or base branch that says it merged it. */
export async function landingsIn(place: RepoContext): Promise<Map<string, string>> {
  const { git } = place;
  const tips = await tipsOf(place);
  const format = '--format=%H %(trailers:key=Liza-Task,valueonly,separator=%x20)';
  const landings = new Map<string, string>();
  for (const line of (await git.run(['log', '--grep=^Liza-Task: ', format, ...tips])).split('\n')) {
    const [commit, id] = line.split(' ');
    if (commit && id && !landings.has(id)) landings.set(id, commit);
  }
  return landings;
}

/** Upstream puts this folder into each worktree. It is not the doer's work. */
const UPSTREAM_HOOKS = '.liza-hooks/';

interface Circumstances {
  pair: RolePair;
  /** The commit that says it merged this task. */
  landing?: string;
  isUpstream: boolean;
}

/** An analysis, and a plan that is only output, end with nothing to merge. */
function isConcluded(
  { status, merge_commit, output, type }: ExportedTask,
  pair: RolePair,
): boolean {
  if (merge_commit) return false;
  if (status === 'MERGED') return output !== undefined || (type ?? 'coding') !== 'coding';
  const ends = pair.cleanState ? [pair.cleanState, pair.states.approved] : [];
  return ends.some((name) => name.toUpperCase() === status);
}

/** A commit that merely exists is no merge: `land --only` and `revert` would carry its change. */
async function provenMerge(place: RepoContext, row: ExportedTask): Promise<string | undefined> {
  const { git } = place;
  const commit = row.merge_commit && (await git.commitOf(row.merge_commit));
  if (!commit) return undefined;
  for (const tip of await tipsOf(place)) if (await git.isAncestor(commit, tip)) return commit;
  // After the user squashed it, only its note tells.
  const note = await readNote(git, commit);
  return note?.kind === 'task' && note.task === row.id ? commit : undefined;
}

/** Upstream fast-forwards where it can, and the task is then more than its last commit. */
async function forwardedFrom(
  { git }: RepoContext,
  row: ExportedTask,
  merge: string,
): Promise<string | undefined> {
  if (!row.merge_commit || row.merge_commit !== row.review_commit) return undefined;
  const base = row.base_commit && (await git.commitOf(row.base_commit));
  return base && (await git.isAncestor(base, merge)) ? base : undefined;
}

/** An export can be edited, so no approval in it counts: only git can say that a task merged. */
async function phaseOf(
  place: RepoContext,
  row: ExportedTask,
  { pair, landing: landed }: Circumstances,
): Promise<Phase> {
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
    onto:
      (await readNote(place.git, mergeCommit))?.onto ??
      (await forwardedFrom(place, row, mergeCommit)) ??
      `${mergeCommit}^`,
    revertCommit: row.revert_commit,
  });
  if (!landed && isConcluded(row, pair)) return { name: 'concluded', status: row.status };
  if (row.status === 'MERGED') {
    // It was merged on the forge, and nothing here builds on that word.
    if (row.delivery && row.merge_commit) return merged(row.merge_commit);
    const mergeCommit = (await provenMerge(place, row)) ?? landed;
    if (mergeCommit) return merged(mergeCommit);
    return blocked(
      'The export says it was merged, but neither the integration branch nor the base holds that commit.',
    );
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
  if (row.status === 'DRAFT' && !row.done_when) {
    return blocked('It was a draft, with no done_when. Say in your guidance when it is done.');
  }
  return row.status === 'BLOCKED' ? blocked(row.blocked_reason ?? 'Blocked.') : { name: 'initial' };
}

function lineageOf(row: ExportedTask): Lineage {
  const refs = compact({ epic_ref: row.epic_ref, plan_ref: row.plan_ref, arch_ref: row.arch_ref });
  return {
    goal: row.goal,
    origin: row.origin,
    parents: row.parents.length ? row.parents : undefined,
    refs: Object.keys(refs).length ? refs : undefined,
    validation: row.validation.length ? row.validation : undefined,
    specHash: row.spec_hash,
  };
}

/** What the doer must know to go on. */
function notesOf({ rejection_reason, handoff_events }: ExportedTask): [Note['kind'], string][] {
  const notes: [Note['kind'], string][] = [];
  const { trigger, timestamp, agent, ...handoff } = handoff_events.at(-1) ?? {};
  if (rejection_reason) notes.push(['review', rejection_reason]);
  if (trigger === 'context_exhaustion') notes.push(['handoff', toYaml(handoff)]);
  return notes;
}

/** Makes the task's branch and worktree Liza's, if the board says that they are the task's. */
async function claimWork(
  { project, git }: RepoContext,
  row: ExportedTask,
  isUpstream: boolean,
): Promise<boolean> {
  const wasClaimed = row.iteration > 0 || row.worktree || row.assigned_to || row.base_commit;
  if (!wasClaimed || !(await git.tipOf(taskBranch(row.id)))) return false;
  if (isUpstream) await takeOverWorktree(git, worktreeOf(project, row.id));
  const made = isUpstream ? [UPSTREAM_HOOKS] : [];
  if (!(await readClaim(project, row.id))) {
    await writeClaim(project, row.id, { isSetUp: true, made, envFiles: [] });
  }
  return true;
}

/** Turns a row of an export back into a task. An unfinished one goes on from its branch. */
export async function revive(
  place: RepoContext,
  row: ExportedTask,
  circumstances: Circumstances,
): Promise<Applicant> {
  const { project, git } = place;
  const store = (text: string): Promise<Text> => storeText(project, text);
  const description = row.description ?? row.id;
  const phase = await phaseOf(place, row, circumstances);
  const isOpen = phase.name === 'initial' || phase.name === 'blocked';
  const hasWork = await claimWork(place, row, circumstances.isUpstream);
  const history = [];
  for (const { reason, ...entry } of row.history) {
    history.push({ ...entry, reason: reason && (await store(reason)) });
  }
  const notes = [];
  for (const [kind, text] of isOpen ? notesOf(row) : [])
    notes.push({ kind, text: await store(text) });
  return {
    ...lineageOf(row),
    id: row.id,
    pair: circumstances.pair,
    type: row.type ?? 'coding',
    priority: row.priority,
    size: row.size,
    share: row.budget_share,
    dependsOn: row.depends_on,
    specRef: row.spec_ref,
    delivery: row.delivery,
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
      pull: row.pull_request && { ...row.pull_request, handled: [], setbacks: {} },
      output: !isOpen && row.output ? await store(JSON.stringify(row.output)) : undefined,
      documents: row.documents.length ? row.documents : undefined,
      notes,
      runs: row.runs,
      takeoverSpend: row.takeovers_charged,
      history: [...history, { time: new Date().toISOString(), event: 'imported' }],
    },
  };
}
