import { condition, continueAsNew, setCurrentDetails } from '@temporalio/workflow';
import type { MergeResult } from '../../domain/engine/merge.js';
import { projectWorkflowId, taskWorkflowId } from '../../domain/engine/names.js';
import type { PullOrder } from '../../domain/pulls/delivery.js';
import { isHistoryLong } from '../shared/history-length.js';
import { activitiesOn } from '../shared/activities.js';
import {
  pollerSignal,
  mergeResultSignal,
  pullOrderSignal,
  type WorkflowContext,
} from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';

interface PullRequestInput extends WorkflowContext {
  task: string;
  order: PullOrder;
  /** A step gets one answer, however often it asks. */
  answer?: { step: number; result: MergeResult };
}

/** One task's pull request: pushes what was approved, and follows it until the task must act. */
export async function pullRequestWorkflow(input: PullRequestInput): Promise<void> {
  const { project, task } = input;
  const activities = activitiesOn(project);
  let { order, answer } = input;
  let told = '';
  receive(pullOrderSignal, (next) => (order = next));

  while (order.wish !== 'end') {
    if (isHistoryLong())
      return continueAsNew<typeof pullRequestWorkflow>({ ...input, order, answer });
    const current = order;
    const { asked, step, wish } = current;
    let waitMs: number | undefined;
    if (answer?.step !== step && wish === 'withdraw')
      answer = { step, result: { outcome: 'withdrawn' } };
    if (answer?.step !== step && wish === 'tend') {
      const look = await activities.retrying('Look at the pull request').tendPull({ task, step });
      if ('result' in look) answer = { step, result: look.result };
      else {
        const news = { task, asked, isResting: look.isResting, isPolling: true };
        setCurrentDetails(look.isResting ? 'It waits for people.' : 'It waits for the forge.');
        if (told !== JSON.stringify(news))
          await send(projectWorkflowId(project), pollerSignal, news);
        told = JSON.stringify(news);
        waitMs = look.waitMs;
      }
    }
    if (answer?.step === step) await send(taskWorkflowId(project, task), mergeResultSignal, answer);
    const isNews = (): boolean => order !== current;
    await (waitMs ? condition(isNews, waitMs) : condition(isNews));
  }
}
