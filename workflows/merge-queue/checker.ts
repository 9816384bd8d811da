import { condition, uuid4 } from '@temporalio/workflow';
import type { Candidate } from '../../activities/merging/queue-activities.js';
import type { Hold, QueueMode } from '../../domain/engine/merge.js';
import { previewForPerson, shortHash } from '../../domain/engine/text.js';
import type { CheckResult } from '../../domain/review/receipt.js';
import { type ActivityProxies, faultOf } from '../shared/activities.js';

export interface CheckSlot {
  activities: ActivityProxies;
  branch: string;
  gate(): QueueMode;
}

export type Green = Extract<CheckResult, { outcome: 'green' }>;
export type Red = Extract<CheckResult, { outcome: 'red' }>;

/** The work in hand was stopped. What is still wanted of it stays in the queue. */
export class Interrupted extends Error {}

export const faultHold = (error: unknown): Hold => ({
  kind: 'fault',
  reason: faultOf(error),
  next: 'mend that, then liza run',
});

export function redBaseHold(red: Red, isFixable: boolean): Hold {
  if (red.difference) {
    const { cause, cure } = red.difference;
    const reason = `The base is failing in Liza's checkout. ${cause} ${previewForPerson(red.report)}`;
    return { kind: 'base', reason, next: `${cure}, then liza run`, isFixable };
  }
  const next = red.check
    ? 'mend it and liza run, or have an agent do it: liza run "…" --fixes-base'
    : 'mend it, or set post_worktree_cmd in .liza/config.yaml, then liza run';
  const reason = `The base is failing by itself, before any task. ${previewForPerson(red.report)}`;
  return { kind: 'base', reason, next, isFixable };
}

/** Runs checks for the queue, and ends them as soon as `mustStop` says so. */
export class Checker {
  constructor(
    private readonly activities: ActivityProxies,
    private readonly mustStop: () => boolean,
    private readonly reruns: number,
  ) {}

  private async stoppable<T>(start: (job: string) => Promise<T>): Promise<T> {
    if (this.mustStop()) throw new Interrupted();
    const job = uuid4();
    let isDone = false;
    const work = start(job).finally(() => (isDone = true));
    await Promise.race([work, condition(() => isDone || this.mustStop())]);
    if (!isDone) await this.activities.retrying('Stop the checks').stopCandidate({ job });
    return work;
  }

  async once(candidate: Candidate): Promise<Green | Red> {
    const summary = `Run the checks on ${shortHash(candidate.commit)}${candidate.rerun ? ' again' : ''}`;
    const result = await this.stoppable((job) =>
      this.activities.mayFail(summary).checkCandidate({ job, ...candidate }),
    );
    if (result.outcome === 'stopped') throw new Interrupted();
    return result;
  }

  /** Gives a red result its reruns. */
  async confirm(candidate: Candidate, first: Green | Red): Promise<Green | Red> {
    let result = first;
    for (let rerun = 0; rerun < this.reruns && result.outcome === 'red'; rerun += 1) {
      result = await this.once(candidate);
    }
    return result;
  }

  async surely(candidate: Candidate): Promise<Green | Red> {
    return this.confirm(candidate, await this.once(candidate));
  }

  async flakesOn(base: string, names: string[]): Promise<boolean> {
    const flakes = await this.stoppable((job) =>
      this.activities.mayFail('See whether the base flakes too').probeFlakes({ job, base, names }),
    );
    if (typeof flakes !== 'boolean') throw new Interrupted();
    return flakes;
  }
}
