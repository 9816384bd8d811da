import { condition, continueAsNew } from '@temporalio/workflow';
import { projectWorkflowId } from '../../domain/engine/names.js';
import type { IntakeOrder } from '../../domain/tickets/intake.js';
import { isHistoryLong } from '../shared/history-length.js';
import { activitiesOn } from '../shared/activities.js';
import { intakeOrderSignal, pollerSignal, type WorkflowContext } from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';

interface IntakeInput extends WorkflowContext {
  order: IntakeOrder;
}

/** Takes tickets as slots fall free, and keeps each ticket and its task in step. */
export async function intakeWorkflow(input: IntakeInput): Promise<never> {
  const { project } = input;
  const activities = activitiesOn(project);
  let { order } = input;
  let told = '';
  receive(intakeOrderSignal, (next) => (order = next));

  while (!isHistoryLong()) {
    const current = order;
    const { asked, stages, ...wanted } = current;
    const { waitMs, ...turn } = await activities
      .retrying('Look after the tickets')
      .tendTickets(wanted);
    const news = { ...turn, asked, isPolling: waitMs !== undefined };
    if (turn.changedBoard || told !== JSON.stringify(news))
      await send(projectWorkflowId(project), pollerSignal, news);
    told = JSON.stringify(news);
    const isNews = (): boolean => order !== current;
    await (waitMs === undefined ? condition(isNews) : condition(isNews, Math.max(1, waitMs)));
  }
  return continueAsNew<typeof intakeWorkflow>({ ...input, order });
}
