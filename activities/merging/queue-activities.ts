import { join } from 'node:path';
import { moveBranch } from '../../adapters/branches/integration.js';
import { syncedRef } from '../../adapters/branches/lines.js';
import { taskNote, writeNotes } from '../../adapters/branches/notes.js';
import { heldTo } from '../../adapters/project/checks-in-force.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import type { Site } from '../../adapters/runs/step.js';
import { noteEvent } from '../../adapters/store/events.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { queueFolder, stopStep } from '../../adapters/store/step-folder.js';
import type { Hold, MergeRequest, SyncRequest, SyncResult } from '../../domain/engine/merge.js';
import type { Cause } from '../../domain/review/provenance.js';
import type { CheckResult, Receipt } from '../../domain/review/receipt.js';
import { flakesOnBase } from '../checks/flakes.js';
import { runChecks } from '../checks/run-checks.js';
import type { CheckSubject } from '../checks/selection.js';
import { uncheckedIn } from '../checks/unchecked.js';
import {
  type BranchMove,
  type OperationPlan,
  prepareOperation,
  withChecksOf,
} from './branch-operation.js';
import { type BatchEntry, type BatchPlan, prepareBatch } from './prepare-batch.js';

/** A commit for the queue to check. */
export type Candidate = Omit<CheckSubject, 'changed'> & { baseBranch?: string };

type Plan = SyncResult | (Exclude<OperationPlan, SyncResult> & { reruns: number });

export interface QueueActivities {
  prepareBatch(input: { branch: string; requests: MergeRequest[] }): Promise<BatchPlan>;
  prepareOperation(input: { branch: string; request: SyncRequest }): Promise<Plan>;
  checkCandidate(input: Candidate & { job: string }): Promise<CheckResult>;
  probeFlakes(input: { job: string; base: string; names: string[] }): Promise<boolean | undefined>;
  stopCandidate(input: { job: string }): Promise<void>;
  landLinks(input: {
    branch: string;
    from: string;
    links: BatchEntry[];
    receipts: Receipt[];
  }): Promise<Hold | undefined>;
  landOperation(input: {
    move: BranchMove;
    summary: string;
    receipts: Receipt[];
  }): Promise<Hold | undefined>;
}

const QUEUE_SLOT = 0;
const MOST_NOTED = 100;

export function queueActivities(ledger: LedgerWriter, signal: AbortSignal): QueueActivities {
  const { project } = ledger;
  const folderOf = (job: string): string => join(queueFolder(project), job);
  const siteOf = async (job: string): Promise<Site> => ({
    ...(await openRepoContext(project)),
    folder: folderOf(job),
    slot: QUEUE_SLOT,
    signal,
  });
  return {
    prepareBatch: async (input) => prepareBatch(await openRepoContext(project), ledger, input),

    async prepareOperation(input) {
      const place = await openRepoContext(project);
      const plan = await prepareOperation(place, ledger, input);
      return plan.outcome === 'candidate'
        ? { ...plan, reruns: place.settings.config.merge.reruns }
        : plan;
    },

    async checkCandidate({ job, since, baseBranch, ...subject }) {
      const onBase = await withChecksOf(await siteOf(job), baseBranch);
      const site = await heldTo(onBase, subject.commit, since);
      const changed =
        since === undefined ? undefined : await site.git.changedFiles(since, subject.commit);
      return runChecks(site, { ...subject, since, changed });
    },

    probeFlakes: async ({ job, base, names }) =>
      flakesOnBase(await heldTo(await siteOf(job), base), base, names),

    stopCandidate: ({ job }) => stopStep(folderOf(job)),

    async landLinks({ branch, from, links, receipts }) {
      const place = await openRepoContext(project);
      const to = links.at(-1)?.commit ?? from;
      const checked = await heldTo(place, to, from);
      const causes: { commit: string; cause: Cause }[] = [];
      for (const { task: id, onto, commit: last } of links) {
        const task = ledger.task(id);
        if (!task) throw new Error(`The ledger has lost task ${id}.`);
        const commits = await place.git.run(['rev-list', '--first-parent', `${onto}..${last}`]);
        const unchecked = await uncheckedIn(checked, task, { onto, commit: last });
        const cause = {
          ...taskNote(project, task, onto),
          unchecked: unchecked.slice(0, MOST_NOTED),
        };
        causes.push(...commits.split('\n').map((commit) => ({ commit, cause })));
      }
      await writeNotes(place, causes, { commit: to, tree: await place.git.treeOf(to), receipts });
      return moveBranch(place, { branch, from, recorded: from, to });
    },

    async landOperation({ move: { cause, ...move }, summary, receipts }) {
      const place = await openRepoContext(project);
      const commit = move.to;
      const checked = { commit, tree: await place.git.treeOf(commit), receipts };
      if (cause) await writeNotes(place, [{ commit, cause }], checked);
      const hold = await moveBranch(place, move);
      if (hold) return hold;

      if (move.base) await place.git.run(['update-ref', syncedRef(place, move.branch), move.base]);
      if (cause?.kind === 'revert') await ledger.markReverted(cause.task, commit, cause.reason);
      else if (summary) {
        await noteEvent(project, {
          key: `synced@${move.from}..${commit}`,
          action: 'synced',
          detail: summary,
        });
      }
      return undefined;
    },
  };
}
