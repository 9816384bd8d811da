import { condition } from '@temporalio/workflow';
import { projectWorkflowId } from '../../dist/domain/engine/names.js';
import { hostOf } from '../../dist/workflows/shared/activities.js';
import { briefSignal, grantSignal } from '../../dist/workflows/shared/messages.js';
import { receive, send } from '../../dist/workflows/shared/signals.js';

export { mergeQueueWorkflow, projectWorkflow } from '../../dist/workflows/index.js';

/**
 * The least that a task can do: report, wait for leave, have its end recorded, and report that.
 * Its id ends in its sequence, which spares it the activity that loads a task.
 */
export async function taskWorkflow({ project, id }) {
  const report = (brief) => send(projectWorkflowId(project), briefSignal, brief);
  let grant;
  receive(grantSignal, (given) => (grant = given));
  const sequence = Number(id.split('-')[1]);
  const fresh = { step: 1, next: 'claim', unclaimed: true, finished: false, merged: false };
  await report({ id, sequence, priority: 1, costUsd: 0, news: 0, ...fresh });
  await condition(() => grant?.step === 1);
  await report(await hostOf(project).insist('endTask', { id }, 'Record the end'));
}
