import type { SyncRequest, SyncResult } from '../../domain/engine/merge.js';
import type { Cause } from '../../domain/review/provenance.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { checksOfBase } from '../../adapters/project/checks-in-force.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { lineOf } from '../../adapters/branches/lines.js';
import { readNote } from '../../adapters/branches/notes.js';
import { prepareRevert } from './prepare-revert.js';
import { prepareSync, type SyncMove } from './prepare-sync.js';

export interface BranchMove extends SyncMove {
  /** What to note on the commit that the branch moves to. */
  cause?: Cause;
}

export type OperationPlan =
  SyncResult | { outcome: 'candidate'; commit: string; summary: string; move?: BranchMove };

/** A commit that someone put on the branch by hand gets no note, so `liza verify` still names it. */
async function syncCause(
  place: RepoContext,
  { branch, from, recorded, to }: SyncMove,
): Promise<Cause | undefined> {
  const { git } = place;
  const { base: baseBranch } = lineOf(place.settings, branch);
  if (await readNote(git, to)) return undefined;
  if (!from || !recorded || from === recorded)
    return { kind: 'sync', baseBranch, onto: recorded && from };
  if (await git.isAncestor(from, `refs/heads/${baseBranch}`))
    return { kind: 'sync', baseBranch, onto: recorded };
  return to === from ? undefined : { kind: 'sync', baseBranch, onto: from };
}

/** Work may land on one base while tasks start from another, whose checks may differ. */
export async function withChecksOf<Place extends RepoContext>(
  place: Place,
  baseBranch = place.settings.baseBranch,
): Promise<Place> {
  const { git, settings } = place;
  const base = baseBranch !== settings.baseBranch && (await git.tipOf(baseBranch));
  if (!base) return place;
  const checks = await checksOfBase(git, base, { config: settings.config, baseBranch });
  return { ...place, settings: { ...settings, baseBranch, ...checks } };
}

export async function prepareOperation(
  place: RepoContext,
  ledger: Ledger,
  { branch, request }: { branch: string; request: SyncRequest },
): Promise<OperationPlan> {
  const { operation } = request;
  if (operation?.type === 'check')
    return { outcome: 'candidate', commit: operation.commit, summary: '' };
  if (operation)
    return prepareRevert(place, {
      branch,
      task: ledger.task(operation.task),
      reason: operation.reason,
    });

  const plan = await prepareSync(place, { branch, request });
  if (plan.outcome === 'held') return plan;
  const move = { ...plan.move, cause: await syncCause(place, plan.move) };
  return { ...plan, commit: move.to, move };
}
