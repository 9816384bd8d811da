import { condition, uuid4 } from '@temporalio/workflow';
import type { Hold, MergeRequest, MergeResult, SyncRequest, SyncResult } from '../domain/merge.js';
import type { CheckResult } from '../domain/receipt.js';
import { previewOf, shortHash } from '../domain/text.js';
import { faultOf, type Host } from './host.js';
import type { Gate } from './messages.js';

export interface Lane {
  host: Host;
  branch: string;
  gate(): Gate;
}

type Held = { outcome: 'held'; hold: Hold };

const heldByFault = (error: unknown): Held => ({
  outcome: 'held',
  hold: { kind: 'fault', reason: faultOf(error), next: 'mend that, then liza run' },
});

async function check(
  { host }: Lane,
  candidate: { commit: string; since?: string; task?: string },
  mustStop: () => boolean,
): Promise<CheckResult> {
  const job = uuid4();
  const summary = `Run the checks on ${shortHash(candidate.commit)}`;
  let isDone = false;
  const work = host
    .attempt('checkCandidate', { job, ...candidate }, summary)
    .finally(() => (isDone = true));
  await Promise.race([work, condition(() => isDone || mustStop())]);
  if (!isDone) await host.insist('stopCandidate', { job }, 'Stop the checks');
  return work;
}

/** Builds the merge, checks that very tree, and only then moves the branch to it. */
export async function merge(
  lane: Lane,
  request: MergeRequest,
): Promise<MergeResult | Held | { outcome: 'later' }> {
  const { host, branch } = lane;
  const { task } = request;
  try {
    const plan = await host.attempt(
      'prepareMerge',
      { branch, request },
      `Prepare to merge ${task}`,
    );
    if (plan.outcome !== 'candidate') return plan;

    const { from, to } = plan;
    const mustStop = (): boolean => request.withdrawn || lane.gate() === 'stopped';
    const checked = await check(lane, { commit: to, since: from, task }, mustStop);
    if (checked.outcome === 'red') return { outcome: 'red', report: checked.report };
    if (checked.outcome === 'stopped' || request.withdrawn || lane.gate() !== 'open') {
      return { outcome: 'later' };
    }

    const move = { branch, from, to, recorded: from };
    const hold = await host.attempt('moveBranch', move, `Land ${task} as ${shortHash(to)}`);
    if (hold) return { outcome: 'held', hold };
    return { outcome: 'merged', mergeCommit: to, receipts: checked.receipts };
  } catch (error) {
    // Without git's word, a withdrawal can only be answered by what this queue has done: nothing.
    const held = heldByFault(error);
    return request.withdrawn ? { outcome: 'withdrawn' } : held;
  }
}

/** Brings in the base branch, and tries set-up and checks on the tree that tasks start from. */
export async function sync(lane: Lane, request: SyncRequest): Promise<SyncResult> {
  const { host, branch } = lane;
  if (request.withdrawn) return { outcome: 'withdrawn' };
  try {
    const plan = await host.attempt('prepareSync', { branch, request }, 'Prepare the sync');
    if (plan.outcome === 'held') return plan;

    const { move, summary } = plan;
    const checked = await check(lane, { commit: move.to }, () => request.withdrawn);
    if (checked.outcome === 'stopped') return { outcome: 'withdrawn' };
    if (checked.outcome === 'red' && (checked.stage === 'set-up' || !request.allowRedBase)) {
      const reason = `The base is failing before any task. ${previewOf(checked.report)}`;
      const next =
        checked.stage === 'set-up'
          ? 'mend it, or set post_worktree_cmd in .liza/config.yaml, then liza run'
          : 'mend it and liza run; if a task is to mend it, liza run --allow-red-base';
      return { outcome: 'held', hold: { kind: 'base', reason, next } };
    }

    const hold = await host.attempt('moveBranch', { ...move, summary }, 'Record the sync');
    return hold ? { outcome: 'held', hold } : { outcome: 'synced', commit: move.to, summary };
  } catch (error) {
    return heldByFault(error);
  }
}
