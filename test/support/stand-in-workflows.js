import { condition } from '@temporalio/workflow';
import { activitiesOn } from '../../dist/workflows/shared/activities.js';
import { grantSignal } from '../../dist/workflows/shared/messages.js';
import { receive } from '../../dist/workflows/shared/signals.js';

export * from '../../dist/workflows/index.js';

/** The least that a task can do: report, wait for a grant, and record its end. */
export async function taskWorkflow({ project, id }) {
  const { locally } = activitiesOn(project);
  const record = (task) => locally('Record', (it) => it.recordTask({ task }));
  let grant;
  receive(grantSignal, (given) => (grant = given));
  const task = await locally('Read the task', (it) => it.loadTask({ id }));
  await record(task);
  await condition(() => grant?.step === 1);
  const history = [...task.history, { time: new Date().toISOString(), event: 'concluded' }];
  await record({ ...task, history, step: 2, phase: { name: 'concluded', status: 'DONE' } });
}
