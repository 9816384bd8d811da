import { condition, startChild, uuid4 } from '@temporalio/workflow';
import { pipelineWorkflowId, taskWorkflowId } from '../../domain/engine/names.js';
import type { PipelineStatus } from '../../domain/engine/project/project.js';
import { pipelineWorkflow } from '../pipeline/pipeline.js';
import { CHILD, started } from '../shared/children.js';
import {
  orderSignal,
  type PipelineAnswer,
  type PipelineRequest,
  pipelineRequestSignal,
} from '../shared/messages.js';
import { send } from '../shared/signals.js';
import { openTask } from './children.js';
import type { ProjectContext } from './context.js';

export function holdForFault(pipeline: PipelineStatus, reason: string): void {
  const hold = { kind: 'fault', reason, next: 'mend that, then liza run' } as const;
  Object.assign(pipeline, { hold, parks: true, isBusy: false, isDue: false });
}

/** It stands until a person's next command. */
const hasFault = ({ hold }: PipelineStatus): boolean => hold?.kind === 'fault';

const FIRST_PATIENCE_MS = 5000;
const MOST_PATIENCE_MS = 300_000;

/** A workflow that is ended from outside tells nobody, so a request with no answer is made again. */
export async function askPipeline(
  context: ProjectContext,
  request: PipelineRequest,
): Promise<PipelineAnswer> {
  const { shared, pipelineAnswers: answers } = context;
  const workflowId = pipelineWorkflowId(shared.project);
  const staticSummary = 'Keeps the goal, the sprint and the breaker';
  const args: Parameters<typeof pipelineWorkflow> = [{ ...shared, requests: [request] }];
  const signal = (): Promise<boolean> => send(workflowId, pipelineRequestSignal, request);
  answers.set(request.id, undefined);
  for (let patience = FIRST_PATIENCE_MS; !answers.get(request.id); patience *= 2) {
    if (!context.knowsPipeline || !(await signal())) {
      const start = startChild(pipelineWorkflow, { ...CHILD, workflowId, staticSummary, args });
      if (!(await started(start))) await signal();
    }
    const isAnswered = (): boolean => answers.get(request.id) !== undefined;
    context.knowsPipeline = await condition(isAnswered, Math.min(patience, MOST_PATIENCE_MS));
  }
  const answer = answers.get(request.id) as PipelineAnswer;
  answers.delete(request.id);
  return answer;
}

async function evaluation(context: ProjectContext, pipeline: PipelineStatus): Promise<void> {
  const { state, shared } = context;
  const isRunning = state.mode === 'running' && !state.sync && !state.baseHold && !state.damageHold;
  const wereOpen = new Set(state.tasks.map(({ summary }) => summary.id));
  const answer = await askPipeline(context, { id: uuid4(), isRunning });
  if ('refused' in answer) return holdForFault(pipeline, answer.refused);
  if (!('evaluation' in answer) || hasFault(pipeline)) return;
  const { hold, parks, extraSlots, sprint, orders, isTransitioning } = answer.evaluation;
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
  pipeline.isBusy = !hasFault(pipeline) && (orders.length > 0 || isTransitioning);
  state.mayHaveReady = true;
}

/** Runs before anything is granted or merged, so that a hold which the news calls for is in time. */
export async function evaluateIfDue(context: ProjectContext): Promise<void> {
  const { pipeline } = context.state;
  while (pipeline?.isDue) {
    pipeline.isDue = false;
    if (!hasFault(pipeline)) {
      pipeline.isBusy = true;
      await evaluation(context, pipeline);
    }
    context.changed();
  }
}
