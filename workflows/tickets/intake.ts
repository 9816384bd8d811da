import { condition, continueAsNew } from '@temporalio/workflow';
import { projectWorkflowId } from '../../domain/engine/names.js';
import type { IntakeOrder } from '../../domain/tickets/intake.js';
import { isHistoryLong } from '../shared/history-length.js';
import { hostOf } from '../shared/activities.js';
import { intakeOrderSignal, liaisonSignal, type Surroundings } from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';

interface IntakeInput extends Surroundings {
  order: IntakeOrder;
}

/** Takes tickets as slots fall free, and keeps each ticket and its task in step. */
export async function intakeWorkflow(input: IntakeInput): Promise<never> {
  const { project } = input;
  const host = hostOf(project);
  let { order } = input;
  let told = '';
  receive(intakeOrderSignal, (next) => (order = next));

  while (!isHistoryLong()) {
    const current = order;
    const { asked, stages, ...wanted } = current;
    const { waitMs, ...turn } = await host.insist('tendTickets', wanted, 'Look after the tickets');
    const news = { ...turn, asked, isPolling: waitMs !== undefined };
    if (turn.changedBoard || told !== JSON.stringify(news))
      await send(projectWorkflowId(project), liaisonSignal, news);
    told = JSON.stringify(news);
    const isNews = (): boolean => order !== current;
    await (waitMs === undefined ? condition(isNews) : condition(isNews, Math.max(1, waitMs)));
  }
  return continueAsNew<typeof intakeWorkflow>({ ...input, order });
}
