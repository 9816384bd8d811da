import { startChild } from '@temporalio/workflow';
import { transitionWorkflowId } from '../../domain/engine/names.js';
import { joinStage, type InstanceState } from '../../domain/engine/pipeline/join.js';
import { CHILD, started } from '../shared/children.js';
import { membersSignal, type WorkflowContext } from '../shared/messages.js';
import { send } from '../shared/signals.js';
import { transitionWorkflow } from './transition.js';

// The server limits a workflow's children. The rest are started as these end.
const MOST_RUNNING = 100;

/** By transition instance, the JSON of what its workflow was last told. */
export type Told = Record<string, string>;

/** One that is due is told every time, in case its workflow was ended from outside. */
export async function updateInstances(
  shared: WorkflowContext,
  told: Told,
  instances: InstanceState[],
): Promise<Told> {
  const idOf = (key: string): string => transitionWorkflowId(shared.project, key);
  const live = instances
    .filter((instance) => joinStage(instance) !== 'void')
    .slice(0, MOST_RUNNING);
  const now: Told = Object.fromEntries(
    live.map(({ key, route, ...news }) => [key, JSON.stringify(news)]),
  );
  const changed = live.filter((one) => joinStage(one) === 'due' || told[one.key] !== now[one.key]);
  const gone = Object.keys(told).filter((key) => !(key in now));

  await Promise.all([
    ...changed.map(async (instance) => {
      const workflowId = idOf(instance.key);
      const staticSummary = `Transition \`${instance.route.name}\``;
      const args: Parameters<typeof transitionWorkflow> = [{ ...shared, instance }];
      const start = startChild(transitionWorkflow, { ...CHILD, workflowId, staticSummary, args });
      if (!(await started(start))) await send(workflowId, membersSignal, { instance });
    }),
    ...gone.map((key) => send(idOf(key), membersSignal, {})),
  ]);
  return now;
}
