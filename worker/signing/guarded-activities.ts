import { Context, type Info } from '@temporalio/activity';
import { ApplicationFailure, RawValue } from '@temporalio/common';
import type { WorkerOptions } from '@temporalio/worker';
import { FAULT, UNSIGNED } from '../../domain/engine/errors.js';
import { ENGINE_VERSION } from '../../domain/engine/version.js';
import type { ForgeryAlarm } from './alarm.js';
import { signingKey } from './key.js';
import { sign, UNOPENED, verify, type Claims, type Sealed, type SignedSubject } from './seal.js';

type Activity = (input: unknown) => Promise<unknown>;

// An activity is scheduled by the workflow task that signed it. If that took longer, it is redone.
const FRESH_MS = 60_000;

/** Tells an activity and its retries from one that was scheduled again with the same input. */
export class Schedulings {
  private readonly recent = new Map<string, number>();

  isFirst({ id, at }: Claims, scheduledAt: number): boolean {
    if (scheduledAt - at > FRESH_MS) return false;
    for (const [old, time] of this.recent) {
      if (scheduledAt - time <= 2 * FRESH_MS) break;
      this.recent.delete(old);
    }
    if (!this.recent.has(id)) this.recent.set(id, scheduledAt);
    return this.recent.get(id) === scheduledAt;
  }
}

const subjectOf = (what: 'activity' | 'result' | 'fault', info: Info): SignedSubject => [
  what,
  info.workflowExecution?.runId ?? '',
  info.activityId,
  info.activityType,
];

const signed = (what: 'result' | 'fault', value: unknown, key = signingKey()): RawValue =>
  RawValue.fromPayload(
    sign(key, subjectOf(what, Context.current().info), JSON.stringify(value) ?? ''),
  );

/** A local activity's input never leaves the worker. Its result is replayed from the history. */
export const guardedLocalActivities = (
  activities: Record<string, Activity>,
): Pick<WorkerOptions, 'activities' | 'enableNonLocalActivities'> => ({
  enableNonLocalActivities: false,
  activities: Object.fromEntries(
    Object.entries(activities).map(([name, activity]) => [
      name,
      async (input: unknown) => signed('result', await activity(input)),
    ]),
  ),
});

/** A worker's options for activities that run only on a signed input, and sign their outcome. */
export function guardedActivities(
  activities: Record<string, Activity>,
  alarm: ForgeryAlarm,
): Pick<WorkerOptions, 'activities' | 'dataConverter'> {
  const schedulings = new Schedulings();

  async function guarded(sealed?: Sealed): Promise<RawValue> {
    const { info } = Context.current();
    const { activityType: name, scheduledTimestampMs: scheduledAt } = info;
    const key = signingKey();
    const claims = verify(key, subjectOf('activity', info), sealed);
    const isOutdated = claims && claims.engine !== ENGINE_VERSION;
    if (!sealed || !claims || isOutdated || !schedulings.isFirst(claims, scheduledAt)) {
      const workflow = info.workflowExecution?.workflowId ?? '';
      if (scheduledAt >= key.since && !isOutdated)
        await alarm({ what: 'activity', name, workflow, isCopy: !!claims });
      const message = "This activity is not signed with Liza's key, or was scheduled before.";
      // The SDK would log each failure that is not called benign.
      throw ApplicationFailure.create({
        message,
        type: UNSIGNED,
        nonRetryable: true,
        category: 'BENIGN',
      });
    }
    const activity = activities[name];
    if (!activity) throw new Error(`This worker has no activity ${name}.`);
    try {
      return signed(
        'result',
        await activity(sealed.text ? JSON.parse(sealed.text) : undefined),
        key,
      );
    } catch (error) {
      // No other failure ends the retries, so no other reaches the workflow.
      if (!(error instanceof ApplicationFailure) || error.type !== FAULT) throw error;
      throw ApplicationFailure.retryable(error.message, FAULT, signed('fault', error.message, key));
    }
  }

  return { activities: { default: guarded }, dataConverter: { payloadCodecs: [UNOPENED] } };
}
