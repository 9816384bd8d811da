import { workflowInfo } from '@temporalio/workflow';

// Well below the server's own advice: a worker that restarts replays every event before it goes on.
const HISTORY_LIMIT = 1000;

/** Whether the workflow should continue as new. */
export const isHistoryLong = (): boolean =>
  workflowInfo().historyLength > HISTORY_LIMIT || workflowInfo().continueAsNewSuggested;
