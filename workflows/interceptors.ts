import { scheduleActivity, sleep, type WorkflowInterceptors } from '@temporalio/workflow';
import type { Redo } from '../domain/envelope.js';

const isRedo = (result: unknown): result is Redo =>
  typeof result === 'object' && result !== null && 'redo' in result;

/** Schedules an activity again if the worker has refused its outcome as unsigned. */
export const interceptors = (): WorkflowInterceptors => ({
  outbound: [
    {
      async scheduleActivity(input, next) {
        const result = await next(input);
        if (!isRedo(result)) return result;
        await sleep('1 second');
        const options = { ...input.options, activityId: result.redo };
        return scheduleActivity(input.activityType, input.args, options);
      },
    },
  ],
});
