import type { BatchPlan, BatchEntry } from '../../activities/merging/prepare-batch.js';
import type { Candidate } from '../../activities/merging/queue-activities.js';
import {
  keyOf,
  mayLand,
  type Hold,
  type MergeRequest,
  type MergeResult,
} from '../../domain/engine/merge.js';
import { count, listSome } from '../../domain/engine/text.js';
import { Checker, faultHold, Interrupted, redBaseHold } from './checker.js';
import type { Green, CheckSlot, Red } from './checker.js';

/** What came of one batch. A request without an answer stays in the queue. */
export interface BatchRound {
  answers: { key: string; result: MergeResult }[];
  hold?: Hold;
}

/** Merges each task onto the one before, and lands the longest green start of that chain. */
class Batch {
  private readonly chain: BatchEntry[];
  private readonly checker: Checker;

  constructor(
    private readonly lane: CheckSlot,
    private readonly requests: MergeRequest[],
    private readonly plan: BatchPlan & { from: string },
    private readonly round: BatchRound,
  ) {
    this.chain = plan.chain;
    const mustStop = (): boolean => lane.gate() === 'stopped' || requests.some((r) => r.withdrawn);
    this.checker = new Checker(lane.activities, mustStop, plan.reruns);
  }

  /** The chain's first `length` tasks. */
  private candidate(length: number): Candidate {
    const last = this.chain[length - 1];
    const task = length === 1 ? last?.task : undefined;
    return {
      commit: last?.commit ?? this.plan.from,
      since: this.plan.from,
      purpose: 'merge',
      task,
    };
  }

  async land(): Promise<void> {
    const { checker, chain } = this;
    const whole = await checker.surely(this.candidate(chain.length));
    if (whole.outcome === 'green') return void (await this.landUnlessFlaky(chain.length, whole, 0));
    if (await this.isBaseRed(whole)) return;

    let good: { length: number; result?: Green } = { length: 0 };
    let bad: { length: number; result: Green | Red } = { length: chain.length, result: whole };
    while (bad.length - good.length > 1) {
      const length = Math.floor((good.length + bad.length) / 2);
      const result = await checker.once(this.candidate(length));
      if (result.outcome === 'green') good = { length, result };
      else bad = { length, result };
    }
    const verdict =
      bad.length === chain.length
        ? whole
        : await checker.confirm(this.candidate(bad.length), bad.result);
    if (
      verdict.outcome === 'green' &&
      (await this.landUnlessFlaky(bad.length, verdict, good.length))
    )
      return;
    // The task is guilty only on top of those before it, so they must land first.
    if (good.result && !(await this.landUnlessFlaky(good.length, good.result, 0))) return;
    const guilty = chain[good.length];
    if (guilty && verdict.outcome === 'red') {
      this.round.answers.push({
        key: guilty.key,
        result: { outcome: 'red', report: verdict.report },
      });
    }
  }

  /** A check can go red with no commit at all: a date passes, a service goes down. */
  private async isBaseRed({ check }: Red): Promise<boolean> {
    if (this.requests.some(({ fixesBase }) => fixesBase)) return false;
    const base: Candidate = { commit: this.plan.from, purpose: 'base', only: check, rerun: 1 };
    const first = await this.checker.once(base);
    // A base that was red before is one that a person has chosen to go on from.
    if (first.outcome === 'green' || first.again) return false;
    const confirmed = await this.checker.confirm(base, first);
    if (confirmed.outcome === 'red') this.round.hold = redBaseHold(confirmed, true);
    return confirmed.outcome === 'red';
  }

  /** If the tree was red before, the tasks after the first `innocent` are held for a person. */
  private async landUnlessFlaky(length: number, green: Green, innocent: number): Promise<boolean> {
    const { lane, round } = this;
    const { from } = this.plan;
    const links = this.chain.slice(0, length);
    const suspects = green.flaky.length
      ? links.slice(innocent).filter((link) => !link.mayFlake)
      : [];
    if (suspects.length && !(await this.checker.flakesOn(from, green.flaky))) {
      const detail =
        `Merged with ${listSome(links.map(({ task }) => task))}, the check ${listSome(green.flaky)} ` +
        'failed and then passed. It is steady on the base, so a race may have been added.';
      for (const { key } of suspects)
        round.answers.push({ key, result: { outcome: 'flaky', detail } });
      return false;
    }

    if (!this.requests.every((request) => mayLand(request, lane.gate()))) throw new Interrupted();
    const { receipts } = green;
    const input = { branch: lane.branch, from, links, receipts };
    round.hold = await lane.activities.mayFail(`Land ${count(length, 'task')}`).landLinks(input);
    if (round.hold) return false;
    for (const { key, commit, onto } of links) {
      round.answers.push({ key, result: { outcome: 'merged', mergeCommit: commit, onto } });
    }
    return true;
  }
}

/** Builds the merges, checks that very tree, and only then moves the branch to it. */
export async function landBatch(lane: CheckSlot, requests: MergeRequest[]): Promise<BatchRound> {
  const round: BatchRound = { answers: [] };
  try {
    const summary = `Prepare to merge ${count(requests.length, 'task')}`;
    const plan = await lane.activities
      .mayFail(summary)
      .prepareBatch({ branch: lane.branch, requests });
    Object.assign(round, { answers: plan.answers, hold: plan.hold });
    const chained = requests.filter((one) => plan.chain.some(({ key }) => key === keyOf(one)));
    const { from } = plan;
    if (from && chained.length) await new Batch(lane, chained, { ...plan, from }, round).land();
  } catch (error) {
    if (error instanceof Interrupted) return round;
    round.hold = faultHold(error);
    // Without git's word, a withdrawal is answered by what this queue has done for it: nothing.
    for (const request of requests.filter(({ withdrawn }) => withdrawn)) {
      const key = keyOf(request);
      if (!round.answers.some((one) => one.key === key))
        round.answers.push({ key, result: { outcome: 'withdrawn' } });
    }
  }
  return round;
}
