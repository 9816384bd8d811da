import { LizaError } from '../../domain/errors.js';
import type { Hold, SyncRequest } from '../../domain/merge.js';
import { count, listSome, shellWord, shortHash } from '../../domain/text.js';
import { sha256 } from '../board/store.js';
import { planSync } from '../git/sync.js';
import type { Workplace } from '../project/settings.js';
import { branchState, checkedOutHold, movedHold, type Move } from './integration.js';

export interface SyncMove extends Move {
  /** The base commit that the move brings in. */
  base?: string;
}

export type SyncPlan =
  { outcome: 'held'; hold: Hold } | { outcome: 'candidate'; move: SyncMove; summary: string };

/** The base branch's commit at the last sync. Either name may hold slashes, hence the digest. */
export const syncedRef = ({ settings }: Workplace, branch: string): string =>
  `refs/liza/synced/${sha256(`${branch} ${settings.baseBranch}`).slice(0, 16)}`;

/** Works out where the integration branch should be before tasks start, and moves no ref. */
export async function prepareSync(
  place: Workplace,
  { branch, request }: { branch: string; request: SyncRequest },
): Promise<SyncPlan> {
  const { git } = place;
  const { baseBranch } = place.settings;
  const base = await git.tipOf(baseBranch);
  if (!base) throw new LizaError('git_operation', `The base branch ${baseBranch} is gone.`);
  const state = await branchState(place, branch);
  const lastBase = await git.commitOf(syncedRef(place, branch));
  const names = { baseBranch, integrationBranch: branch, lastBase };
  const start = state.tip ?? base;
  const said: string[] = [];

  if (state.recorded && state.tip !== state.recorded) {
    const { recorded } = state;
    const losesNothing = async (): Promise<boolean> => {
      if (await git.isAncestor(recorded, start)) return true;
      const plan = await planSync(git, { ...names, tip: recorded, base: start });
      const merged = plan.outcome === 'ready' && (await git.treeOf(plan.commit));
      return merged === (await git.treeOf(start));
    };
    const mayAdopt =
      request.adopt === 'always' || (request.adopt === 'if-nothing-lost' && (await losesNothing()));
    if (!mayAdopt) return { outcome: 'held', hold: movedHold(branch, state) };
    if (state.tip) said.push(`Took over ${branch} at ${shortHash(start)}, where someone put it.`);
  }
  if (state.tip && !state.recorded) {
    said.push(`Took over the existing branch ${branch} at ${shortHash(start)}.`);
  }
  if (!state.tip) said.push(`Made ${branch} from ${baseBranch} at ${shortHash(base)}.`);

  let to = start;
  if (request.bringBase && state.tip) {
    const plan = await planSync(git, { ...names, tip: start, base });
    if (plan.outcome === 'conflict' || plan.outcome === 'unrelated') {
      const reason =
        plan.outcome === 'conflict'
          ? `${baseBranch} and ${branch} conflict in ${listSome(plan.files)}.`
          : `${baseBranch} and ${branch} share no history.`;
      const next =
        plan.outcome === 'conflict'
          ? `on ${baseBranch}, git merge ${shellWord(branch)} and resolve it, then liza run; ` +
            'or leave your commits out with liza run --no-sync'
          : 'set another integration_branch in .liza/config.yaml, then liza run';
      return { outcome: 'held', hold: { kind: 'sync', reason, next } };
    }
    if (plan.outcome === 'ready') {
      to = plan.commit;
      said.push(`Brought ${count(plan.newCommits, 'commit')} of ${baseBranch} into ${branch}.`);
      if (plan.squashed) said.push('Work that was squashed or rebased there was recognised.');
    }
  }
  const hold = to === state.tip ? undefined : await checkedOutHold(place, branch);
  if (hold) return { outcome: 'held', hold };

  const move = { branch, from: state.tip, recorded: state.recorded, to };
  const hasBase = request.bringBase || !state.tip;
  return {
    outcome: 'candidate',
    move: hasBase ? { ...move, base } : move,
    summary: said.join(' '),
  };
}
