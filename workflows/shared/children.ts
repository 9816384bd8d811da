import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { ChildWorkflowCancellationType, ParentClosePolicy } from '@temporalio/workflow';
import { WORKFLOW_TASK_TIMEOUT } from './messages.js';

export const CHILD = {
  // The project continues as new or is cancelled, and its children must outlive that.
  parentClosePolicy: ParentClosePolicy.ABANDON,
  cancellationType: ChildWorkflowCancellationType.ABANDON,
  workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
} as const;

/** Answers false if the workflow was running already. */
export async function started(start: Promise<unknown>): Promise<boolean> {
  try {
    await start;
    return true;
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
    throw error;
  }
}
