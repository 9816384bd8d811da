import { rm } from 'node:fs/promises';
import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import type { Activities } from '../activities/index.js';
import type { Project } from '../adapters/project/project.js';
import { noteTrouble, troubleFile } from '../adapters/project/worker-presence.js';
import { redacted } from '../adapters/store/texts.js';
import { isDiskFull } from '../adapters/system/disk.js';
import { SingleFlight } from '../adapters/system/single-flight.js';
import { FAULT, messageOf } from '../domain/engine/errors.js';

type Activity = (input: unknown) => Promise<unknown>;

const HEARTBEAT_MS = 1000;
const TRIES_BEFORE_FAULT = 3;
const MESSAGE_LIMIT = 2000;
const RESULT_LIMIT_BYTES = 2_000_000;

/** The SDK would have an activity with a larger result tried for ever, and tell nobody. */
export function withinLimit(result: unknown): unknown {
  if (Buffer.byteLength(JSON.stringify(result) ?? '') <= RESULT_LIMIT_BYTES) return result;
  throw new Error(
    'A step gave more than the 2 MB that Temporal carries. If very many tasks are blocked or ' +
      'under way, finish or delete some. If one task has a very long record, supersede it.',
  );
}

/**
 * Gives every activity a heartbeat and one way to fail. An attempt that the server
 * has given up on, as after a sleep, does not end its work: the next attempt joins it.
 */
export function wrapActivities(
  activities: Partial<Activities>,
  project: Project,
  shutdown: AbortSignal,
): Record<string, Activity> {
  const flights = new SingleFlight<unknown>();
  const failures = new Map<string, number>();

  async function failure(requestId: string, error: unknown): Promise<ApplicationFailure> {
    const message = (await redacted(project, messageOf(error))).slice(0, MESSAGE_LIMIT);
    if (shutdown.aborted) return ApplicationFailure.retryable('The worker stopped.', 'Shutdown');
    const tries = (failures.get(requestId) ?? 0) + 1;
    failures.set(requestId, tries);
    if (tries > TRIES_BEFORE_FAULT) await noteTrouble(project, message);
    const isFault = tries >= TRIES_BEFORE_FAULT && !isDiskFull(error);
    return ApplicationFailure.retryable(message, isFault ? FAULT : 'Passing');
  }

  const wrap =
    (activity: Activity): Activity =>
    async (input): Promise<unknown> => {
      const context = Context.current();
      const { workflowExecution, activityId } = context.info;
      const requestId = `${workflowExecution?.runId}/${activityId}`;
      const heartbeat = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
      const work = flights.run(requestId, () =>
        activity(input)
          .then(withinLimit)
          .catch(async (error: unknown) => {
            throw await failure(requestId, error);
          }),
      );
      try {
        const abandoned = context.cancelled.catch(() => {
          // The next attempt joins the work, so the SDK has nothing to log.
          const message = 'This attempt was given up.';
          throw ApplicationFailure.create({ message, type: 'Abandoned', category: 'BENIGN' });
        });
        const result = await Promise.race([work, abandoned]);
        const tries = failures.get(requestId) ?? 0;
        failures.delete(requestId);
        if (tries > TRIES_BEFORE_FAULT) await rm(troubleFile(project), { force: true });
        return result;
      } finally {
        clearInterval(heartbeat);
      }
    };

  const entries = Object.entries(activities) as [string, Activity][];
  return Object.fromEntries(entries.map(([name, activity]) => [name, wrap(activity)]));
}
