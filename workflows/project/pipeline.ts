import { startChild } from '@temporalio/workflow';
import { stageOf, type InstanceState } from '../../domain/engine/pipeline/join.js';
import { taskWorkflowId, transitionWorkflowId } from '../../domain/engine/names.js';
import type { PipelineStatus } from '../../domain/engine/project/project.js';
import { faultOf } from '../shared/activities.js';
import { orderSignal, joinCountSignal } from '../shared/messages.js';
import { send } from '../shared/signals.js';
import { CHILD, openTask, started } from './children.js';
import type { ProjectContext } from './context.js';
import { transitionWorkflow } from '../pipeline/transition.js';

export function holdForFault(pipeline: PipelineStatus, reason: string): void {
  const hold = { kind: 'fault', reason, next: 'mend that, then liza run' } as const;
  Object.assign(pipeline, { hold, parks: true, isBusy: false, isDue: false });
}

/** It stands until a person's next command. */
const hasFault = ({ hold }: PipelineStatus): boolean => hold?.kind === 'fault';

const isDue = ({ route, joinCount }: InstanceState): boolean => stageOf(route, joinCount) === 'due';

/** A transition instance that is due is told at every evaluation, in case its workflow was ended from outside. */
async function updateInstances(
  context: ProjectContext,
  pipeline: PipelineStatus,
  instances: InstanceState[],
): Promise<void> {
  const { shared } = context;
  const idOf = (key: string): string => transitionWorkflowId(shared.project, key);
  const { told } = pipeline;
  const live = instances.filter(({ route, joinCount }) => stageOf(route, joinCount) !== 'void');
  pipeline.told = Object.fromEntries(
    live.map(({ key, joinCount }) => [key, JSON.stringify(joinCount)]),
  );

  const news = live.filter(
    (instance) => isDue(instance) || told[instance.key] !== pipeline.told[instance.key],
  );
  const gone = Object.keys(told).filter((key) => !(key in pipeline.told));
  await Promise.all([
    ...news.map(async (instance) => {
      const workflowId = idOf(instance.key);
      const staticSummary = `Transition \`${instance.route.name}\``;
      const args: Parameters<typeof transitionWorkflow> = [{ ...shared, ...instance }];
      const isNew = await started(
        startChild(transitionWorkflow, { ...CHILD, workflowId, staticSummary, args }),
      );
      if (!isNew) await send(workflowId, joinCountSignal, { joinCount: instance.joinCount });
    }),
    ...gone.map((key) => send(idOf(key), joinCountSignal, {})),
  ]);
}

async function evaluation(context: ProjectContext, pipeline: PipelineStatus): Promise<void> {
  const { state, activities, shared } = context;
  const isRunning = state.mode === 'running' && !state.sync && !state.baseHold && !state.damageHold;
  const wereOpen = new Set(state.tasks.map(({ summary }) => summary.id));
  const { hold, parks, extraSlots, sprint, orders, instances } = await activities
    .mayFail('Look over the goal and the sprint')
    .evaluatePipeline({ isRunning });
  if (hasFault(pipeline)) return;
  Object.assign(pipeline, { hold, parks, extraSlots, sprint });

  for (const { order, summary } of orders) {
    // It has finished since the evaluation, and must not be started again.
    if (wereOpen.has(summary.id) && !state.tasks.some((open) => open.summary.id === summary.id))
      continue;
    await openTask(context, summary);
    await send(taskWorkflowId(shared.project, summary.id), orderSignal, order);
  }
  for (const task of state.tasks)
    task.isOrdered = orders.some(({ summary }) => summary.id === task.summary.id) || undefined;
  await updateInstances(context, pipeline, instances);
  pipeline.isBusy = !hasFault(pipeline) && (orders.length > 0 || instances.some(isDue));
  state.mayHaveReady = true;
}

/** Runs before anything is granted or merged, so that a hold which the news calls for is in time. */
export async function evaluateIfDue(context: ProjectContext): Promise<void> {
  const { pipeline } = context.state;
  while (pipeline?.isDue) {
    pipeline.isDue = false;
    if (!hasFault(pipeline)) {
      pipeline.isBusy = true;
      await evaluation(context, pipeline).catch((error: unknown) =>
        holdForFault(pipeline, faultOf(error)),
      );
    }
    context.changed();
  }
}
