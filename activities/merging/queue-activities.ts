import { join } from 'node:path';
import type { Hold, MergeRequest, SyncRequest } from '../../domain/merge.js';
import type { CheckResult } from '../../domain/receipt.js';
import { noteEvent } from '../board/events.js';
import type { Ledger } from '../board/ledger.js';
import { runChecks, type Subject } from '../checks/run-checks.js';
import { workplaceOf } from '../project/settings.js';
import { queueFolder, stopStep } from '../steps/step-folder.js';
import { moveBranch } from './integration.js';
import { prepareMerge, type MergePlan } from './prepare-merge.js';
import { prepareSync, syncedRef, type SyncMove, type SyncPlan } from './prepare-sync.js';

const QUEUE_SLOT = 0;

export interface QueueActivities {
  prepareMerge(input: { branch: string; request: MergeRequest }): Promise<MergePlan>;
  prepareSync(input: { branch: string; request: SyncRequest }): Promise<SyncPlan>;
  checkCandidate(input: Subject & { job: string }): Promise<CheckResult>;
  stopCandidate(input: { job: string }): Promise<void>;
  moveBranch(input: SyncMove & { summary?: string }): Promise<Hold | undefined>;
}

export function queueActivities(ledger: Ledger, signal: AbortSignal): QueueActivities {
  const { project } = ledger;
  const folderOf = (job: string): string => join(queueFolder(project), job);
  return {
    prepareMerge: async (input) =>
      prepareMerge(await workplaceOf(project), input, ledger.task(input.request.task)),

    prepareSync: async (input) => prepareSync(await workplaceOf(project), input),

    async checkCandidate({ job, ...subject }) {
      const place = await workplaceOf(project);
      return runChecks({ ...place, folder: folderOf(job), slot: QUEUE_SLOT, signal }, subject);
    },

    stopCandidate: ({ job }) => stopStep(folderOf(job)),

    async moveBranch(move) {
      const place = await workplaceOf(project);
      const hold = await moveBranch(place, move);
      if (hold) return hold;
      if (move.base) await place.git.run(['update-ref', syncedRef(place, move.branch), move.base]);
      if (move.summary) {
        const key = `synced@${move.from}..${move.to}`;
        await noteEvent(project, { key, action: 'synced', detail: move.summary });
      }
      return undefined;
    },
  };
}
