import { ApplicationFailure, workflowInfo } from '@temporalio/workflow';
import { RENEWING } from '../../domain/engine/errors.js';

// Well below the server's own advice: a worker that restarts replays every event before it goes on.
const HISTORY_LIMIT = 1000;

/** Updates that follow each other with no gap would keep it from ever continuing as new. */
export function refuseIfOverdue(): void {
  if (workflowInfo().historyLength > 2 * HISTORY_LIMIT)
    throw ApplicationFailure.nonRetryable('The workflow is about to continue as new.', RENEWING);
}

/** Whether the workflow should continue as new. */
export const isHistoryLong = (): boolean =>
  workflowInfo().historyLength > HISTORY_LIMIT || workflowInfo().continueAsNewSuggested;
