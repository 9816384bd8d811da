import {
  ActivityFailure,
  ApplicationFailure,
  proxyActivities,
  proxyLocalActivities,
} from '@temporalio/workflow';
import type { Activities, LocalActivities } from '../../activities/index.js';
import { FAULT } from '../../domain/engine/errors.js';
import { hostQueue, type ProjectAddress } from '../../domain/engine/names.js';

/** Typed proxies for one machine's activities. `summary` is what the Web UI shows for the call. */
export interface ActivityProxies {
  /** They are retried until they work. */
  retrying(summary: string): Activities;
  /** They are retried a few times, and then throw a fault that needs a person. See `faultOf`. */
  mayFail: (summary: string) => Activities;
  /**
   * For bookkeeping: one event in the history, in place of six. It runs before the workflow task is
   * stored, so it must not record what came with that task alone, as an update does.
   */
  locally<Result>(
    summary: string,
    call: (local: LocalActivities) => Promise<Result>,
    afterFailure?: 'retrying' | 'mayFail',
  ): Promise<Result>;
}

/** A call to a host that is `away` can be withdrawn, so that one which was lost does not take it up. */
export function activitiesOn(project: ProjectAddress, away?: 'away'): ActivityProxies {
  const proxy = (summary: string, nonRetryableErrorTypes: string[] = []): Activities =>
    proxyActivities<Activities>({
      taskQueue: hostQueue(project),
      summary,
      // Deadlines belong to the runner, whose clock stops while the machine sleeps.
      startToCloseTimeout: '30 days',
      heartbeatTimeout: '4 seconds',
      cancellationType: away ? 'TRY_CANCEL' : 'ABANDON',
      retry: { initialInterval: '200ms', maximumInterval: '2 seconds', nonRetryableErrorTypes },
    });
  return {
    retrying: proxy,
    mayFail: (summary) => proxy(summary, [FAULT]),
    locally(summary, call, afterFailure) {
      // Retries of a local activity grow the history, and a full disk can last for hours.
      const once = {
        summary,
        startToCloseTimeout: '1 minute',
        retry: { maximumAttempts: 1 },
      } as const;
      const queued = proxy(summary, afterFailure === 'mayFail' ? [FAULT] : []);
      return call(proxyLocalActivities<LocalActivities>(once)).catch(() => call(queued));
    },
  };
}

/** The message of a fault from `mayFail`. Any other error is thrown on. */
export function faultOf(error: unknown): string {
  if (error instanceof ActivityFailure && error.cause instanceof ApplicationFailure) {
    return error.cause.message;
  }
  throw error;
}
