import { condition } from '@temporalio/workflow';
import {
  overBudget,
  sharedWithTester,
  withinTask,
} from '../../domain/engine/budget/task-budget.js';
import type { MergeResult } from '../../domain/engine/merge.js';
import type { ProjectAddress } from '../../domain/engine/names.js';
import type { Grant } from '../../domain/engine/project/project.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import { isPaid, needsGrant, nextStep } from '../../domain/engine/task/step.js';
import type { Task } from '../../domain/engine/task/task.js';
import type { ActivityProxies } from '../shared/activities.js';
import type { Eviction } from '../shared/messages.js';
import type { EarlyTesterRun } from './early-tester.js';
import { lostHostOf, stepRunnerFor } from './remote-steps.js';
import { runActivity } from './run-activity.js';

// A person may have ended the provider's parking meanwhile. Looking costs no run.
const LONGEST_NAP_MS = 5 * 60_000;

/** What the task's signal and update handlers have collected. */
export interface Inbox {
  grant?: Grant;
  eviction?: Eviction;
  mergeAnswer?: { step: number; result: MergeResult };
  /** Whether a person's command waits for the current step to end. */
  isInterrupted(): boolean;
}

interface StepContext {
  project: ProjectAddress;
  activities: ActivityProxies;
  inbox: Inbox;
  tester: EarlyTesterRun;
  report(): Promise<unknown>;
}

/** Does what the task calls for next. No event means that a command, or an early tester, came first. */
export async function performStep(task: Task, around: StepContext): Promise<StepEvent | undefined> {
  const { inbox, tester } = around;
  const kind = nextStep(task);
  const interrupted = (): boolean => inbox.isInterrupted();
  if (kind === undefined) return condition(interrupted).then(() => undefined);
  if (kind === 'tester' && task.earlyTester)
    return condition(() => interrupted() || tester.hasEnded).then(() => undefined);
  if (task.phase.name === 'approved' && (kind === 'merge' || kind === 'deliver')) {
    return awaitMerge(task, task.phase.commit, around);
  }
  if (task.retry && kind === 'back-off') {
    const wait = Math.min(Date.parse(task.retry.at) - Date.now(), LONGEST_NAP_MS);
    await condition(interrupted, Math.max(1, wait));
    return { type: 'passed' };
  }

  const { runs, history, ...assignment } = task;
  if (!needsGrant(kind))
    return stepRunnerFor(assignment, around).perform((activities) =>
      runActivity(activities, kind, assignment, { slot: 0 }),
    );

  const lost = (): string | undefined => lostHostOf(task, around);
  await condition(() => inbox.grant?.step === task.step || interrupted() || Boolean(lost()));
  const gone = lost();
  const { grant } = inbox;
  if (grant?.step !== task.step) return gone ? { type: 'host-lost', host: gone } : undefined;
  const { budget } = grant.limits;
  const overspent = isPaid(kind) && overBudget(task, budget);
  if (overspent) return { type: 'faulted', reason: overspent, isOverBudget: true };
  let funds = grant.funds && withinTask(grant.funds, task, budget);
  if (task.earlyTester && funds) {
    const running = task.earlyTester.grant;
    const offer = running ?? (interrupted() ? undefined : grant.tester);
    const shares = offer && sharedWithTester({ doer: funds, tester: offer.funds }, task, budget);
    if (running && !shares) return { type: 'passed' };
    tester.start(task, shares && { slot: offer.slot, funds: shares.tester });
    funds = shares?.doer ?? funds;
  }

  const { perform, stop } = stepRunnerFor(assignment, around, { ...grant, funds });
  // The step is run even when stopped: it may have begun earlier, and its cost must be collected.
  if (interrupted()) await stop();
  let isDone = false;
  const work = perform((activities) =>
    runActivity(activities, kind, assignment, { ...grant, funds }),
  ).finally(() => (isDone = true));
  await Promise.race([work, condition(() => isDone || interrupted())]);
  if (!isDone) await stop();
  return work;
}

/** Only the queue, or the pull request, can say whether the work landed, so a command must wait for its answer. */
async function awaitMerge(task: Task, commit: string, around: StepContext): Promise<StepEvent> {
  const { inbox } = around;
  const answer = (): MergeResult | undefined =>
    inbox.mergeAnswer?.step === task.step ? inbox.mergeAnswer.result : undefined;
  await condition(() => Boolean(answer()) || inbox.isInterrupted());
  if (!answer()) await around.report();
  await condition(() => Boolean(answer()));
  return { type: 'merge-answered', commit, result: answer() ?? { outcome: 'withdrawn' } };
}
