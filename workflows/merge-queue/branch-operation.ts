import type { SyncRequest, SyncResult } from '../../domain/engine/merge.js';
import { previewForPerson } from '../../domain/engine/text.js';
import { Checker, faultHold, Interrupted, redBaseHold, type Lane } from './checker.js';

/** Does what a person asked of the branch: a sync, a revert, or only a check of some commit. */
export async function runErrand({ host, branch }: Lane, request: SyncRequest): Promise<SyncResult> {
  if (request.withdrawn) return { outcome: 'withdrawn' };
  const { errand } = request;
  try {
    const plan = await host.attempt(
      'prepareErrand',
      { branch, request },
      `Prepare the ${errand?.type ?? 'sync'}`,
    );
    if (plan.outcome !== 'candidate') return plan;

    const { commit, summary } = plan;
    const checker = new Checker(host, () => request.withdrawn, plan.reruns);
    const baseBranch = errand?.type === 'check' ? errand.baseBranch : undefined;
    const purpose = errand ? 'merge' : 'base';
    const checked = await checker.surely({ commit, purpose, baseBranch });
    const red = checked.outcome === 'red' ? checked : undefined;
    if (red && errand) {
      const reason = `The result fails the checks. ${previewForPerson(red.report)}`;
      const next =
        errand.type === 'revert'
          ? `revert what builds on it first, or liza redo ${errand.task} --note "take this change out"`
          : (errand.next ?? 'mend that, then liza land');
      return { outcome: 'held', hold: { kind: 'fault', reason, next } };
    }
    if (red && !(red.check && (request.allowRedBase || request.hasFix))) {
      return { outcome: 'held', hold: redBaseHold(red, false) };
    }

    const landing = plan.move && { move: plan.move, summary, receipts: checked.receipts };
    const hold = landing && (await host.attempt('landErrand', landing, 'Move the branch'));
    if (hold) return { outcome: 'held', hold };
    const stillRed = red && !request.allowRedBase ? redBaseHold(red, true) : undefined;
    return { outcome: 'synced', commit, summary, hold: stillRed };
  } catch (error) {
    if (error instanceof Interrupted) return { outcome: 'withdrawn' };
    return { outcome: 'held', hold: faultHold(error) };
  }
}
