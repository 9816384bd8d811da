import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  scheduleActivity,
  sleep,
  type ActivityOptions,
} from '@temporalio/workflow';
import type { Activities } from '../../activities/index.js';
import type { Envelope, Redo } from '../../domain/envelope.js';
import { FAULT } from '../../domain/engine/errors.js';
import { hostQueue, type ProjectAddress } from '../../domain/engine/names.js';

type Name = keyof Activities;
type Call = <N extends Name>(
  name: N,
  input: Parameters<Activities[N]>[0],
  summary: string,
) => Promise<Awaited<ReturnType<Activities[N]>>>;

/** The activities of the machine that holds the repository. */
export interface Host {
  /** Retries until it works. */
  insist: Call;
  /** Retries what may pass, and throws a fault that needs a person. See `faultOf`. */
  attempt: Call;
}

/** A call to a host that is `away` can be withdrawn, so that one which was lost does not take it up. */
export function hostOf(project: ProjectAddress, away?: 'away'): Host {
  const caller =
    (nonRetryableErrorTypes: string[]): Call =>
    async <Result>(name: Name, input: unknown, summary: string): Promise<Result> => {
      const options: ActivityOptions = {
        taskQueue: hostQueue(project),
        summary,
        // Deadlines belong to the runner, whose clock stops while the machine sleeps.
        startToCloseTimeout: '30 days',
        heartbeatTimeout: '4 seconds',
        cancellationType: ActivityCancellationType[away ? 'TRY_CANCEL' : 'ABANDON'],
        retry: { initialInterval: '200ms', maximumInterval: '2 seconds', nonRetryableErrorTypes },
      };
      for (;;) {
        const outcome = await scheduleActivity<Envelope<Result> | Redo>(name, [input], options);
        if (!('redo' in outcome)) return outcome.body;
        options.activityId = outcome.redo;
        await sleep('1 second');
      }
    };
  return { insist: caller([]), attempt: caller([FAULT]) };
}

/** The message of a fault from `attempt`. Any other error is thrown on. */
export function faultOf(error: unknown): string {
  if (error instanceof ActivityFailure && error.cause instanceof ApplicationFailure) {
    return error.cause.message;
  }
  throw error;
}
