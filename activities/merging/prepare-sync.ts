import {
  branchState,
  checkedOutHold,
  type Move,
  movedHold,
} from '../../adapters/branches/integration.js';
import { lineOf, syncedRef } from '../../adapters/branches/lines.js';
import { planSync } from '../../adapters/git/sync.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { gitError } from '../../domain/engine/errors.js';
import type { Hold, SyncRequest } from '../../domain/engine/merge.js';
import { count, listSome, shellWord, shortHash } from '../../domain/engine/text.js';

export interface SyncMove extends Move {
  /** The base commit that the move brings in. */
  base?: string;
}

export type PreparedSync =
  { outcome: 'held'; hold: Hold } | { outcome: 'candidate'; move: SyncMove; summary: string };

function foreignHold(branch: string): Hold {
  return {
    kind: 'moved',
    reason: `There is a branch ${branch} already, and Liza did not make it.`,
    next: 'set another integration_branch in .liza/config.yaml and liza run, or let Liza move this one: liza run --accept',
  };
}

/** Works out where the integration branch should be before tasks start, and moves no ref. */
export async function prepareSync(
  place: RepoContext,
  { branch, request }: { branch: string; request: SyncRequest },
): Promise<PreparedSync> {
  const { git } = place;
  const { base: baseBranch, name, isImported } = lineOf(place.settings, branch);
  const base = await git.tipOf(baseBranch);
  if (!base) throw gitError(`The base branch ${baseBranch} is gone.`);
  const state = await branchState(place, branch);
  const lastBase = await git.commitOf(syncedRef(place, branch));
  const names = { baseBranch, integrationBranch: branch, lastBase };
  const start = state.tip ?? base;
  const said: string[] = [];

  if (state.recorded && state.tip !== state.recorded) {
    const { recorded } = state;
    const losesNothing = async (): Promise<boolean> => {
      // A branch that follows a remote's may be the team's, checked out in place of Liza's.
      if (state.tip && (await git.lookUp(['config', `branch.${branch}.remote`]))) return false;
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
    if (request.adopt !== 'always' && !isImported)
      return { outcome: 'held', hold: foreignHold(branch) };
    said.push(`Took over the existing branch ${branch} at ${shortHash(start)}.`);
  }
  if (!state.tip) {
    const why = name === branch ? '' : `, since the name ${name} is in use`;
    said.push(`Made ${branch} from ${baseBranch} at ${shortHash(base)}${why}.`);
  }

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
