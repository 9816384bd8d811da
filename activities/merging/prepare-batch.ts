import { branchState, checkedOutHold, movedHold } from '../../adapters/branches/integration.js';
import { APPROVED_TRAILER } from '../../adapters/branches/message.js';
import type { Git } from '../../adapters/git/git.js';
import { readCommits, trailers } from '../../adapters/git/history.js';
import { mergeWork } from '../../adapters/git/merge-work.js';
import { heldTo } from '../../adapters/project/checks-in-force.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import {
  type Hold,
  keyOf,
  type MergeRequest,
  type MergeResult,
} from '../../domain/engine/merge.js';
import type { Concern } from '../../domain/review/gates.js';
import { reasonToWait, uncheckedIn } from '../checks/unchecked.js';
import { writeLanding } from './styles.js';

/** One task, merged onto the link before it. */
export interface BatchEntry {
  key: string;
  task: string;
  onto: string;
  commit: string;
  /** A person has approved it although a check came and went. */
  mayFlake: boolean;
}

export interface BatchPlan {
  /** The requests that need no check: landed already, withdrawn, in conflict, or for a person. */
  answers: { key: string; result: MergeResult }[];
  hold?: Hold;
  from?: string;
  chain: BatchEntry[];
  reruns: number;
}

/** An earlier try may have moved the branch and died before it could say so. */
async function earlierLanding(
  git: Git,
  commit: string,
  tip: string,
): Promise<MergeResult | undefined> {
  const search = [
    '--first-parent',
    '-F',
    `--grep=${APPROVED_TRAILER}: ${commit}`,
    tip,
    `^${commit}`,
  ];
  const landed = (await readCommits(git, ...search)).filter((one) =>
    trailers(one, APPROVED_TRAILER).includes(commit),
  );
  const [onto, mergeCommit] = [landed[0]?.parents[0], landed.at(-1)?.id];
  return onto && mergeCommit ? { outcome: 'merged', mergeCommit, onto } : undefined;
}

/** Builds the chain of merges and moves no ref. */
export async function prepareBatch(
  place: RepoContext,
  ledger: Ledger,
  { branch, requests }: { branch: string; requests: MergeRequest[] },
): Promise<BatchPlan> {
  const { git } = place;
  const { batch, reruns } = place.settings.config.merge;
  const state = await branchState(place, branch);
  const from = state.recorded;
  const obstacle =
    from && state.tip === from ? await checkedOutHold(place, branch) : movedHold(branch, state);
  const plan: BatchPlan = { answers: [], from, chain: [], reruns };

  for (const request of requests) {
    if (plan.chain.length >= batch) break;
    const key = keyOf(request);
    const { commit } = request;
    const task = ledger.task(request.task);
    const isCurrent =
      task?.step === request.step && task.phase.name === 'approved' && task.phase.commit === commit;
    const landed = from && (await earlierLanding(git, commit, from));
    if (landed || request.withdrawn || !isCurrent) {
      plan.answers.push({ key, result: landed || { outcome: 'withdrawn' } });
      continue;
    }
    if (obstacle || !from) return { ...plan, hold: obstacle };

    const onto = plan.chain.at(-1)?.commit ?? from;
    const { tree, conflicts } = await mergeWork(git, onto, commit);
    if (!conflicts.length) {
      const link = { onto, commit: await writeLanding(place, { task, commit, onto, tree }) };
      const isCleared = (kind: Concern['kind']): boolean =>
        Boolean(task.cleared?.kinds.includes(kind));
      // The checks that it passed on submission may have gone since, by a revert or in the config.
      const files = await uncheckedIn(await heldTo(place, link.commit, from), task, link);
      const detail = isCleared('unchecked') ? undefined : reasonToWait(place.settings, files);
      if (detail) plan.answers.push({ key, result: { outcome: 'unchecked', detail } });
      else plan.chain.push({ key, task: task.id, mayFlake: isCleared('flaky'), ...link });
    } else if (onto === from) {
      // A conflict with a task that has not landed yet may never come about, so that one waits.
      plan.answers.push({ key, result: { outcome: 'conflict', files: conflicts.slice(0, 100) } });
    }
  }
  return plan;
}
