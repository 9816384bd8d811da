import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { ChildWorkflowCancellationType, ParentClosePolicy, startChild } from '@temporalio/workflow';
import type { QueueRequest } from '../../domain/engine/merge.js';
import {
  intakeWorkflowId,
  pullWorkflowId,
  queueWorkflowId,
  taskWorkflowId,
} from '../../domain/engine/names.js';
import { gateOf } from '../../domain/engine/project/allot.js';
import type { Liaison } from '../../domain/engine/project/pollers.js';
import {
  isWorking,
  type Brief,
  type Grant,
  type OpenTask,
} from '../../domain/engine/project/project.js';
import { mergeQueueWorkflow } from '../merge-queue/merge-queue.js';
import {
  briefWantedSignal,
  enqueueSignal,
  grantSignal,
  WORKFLOW_TASK_TIMEOUT,
} from '../shared/messages.js';
import { send } from '../shared/signals.js';
import type { ProjectContext } from './context.js';
import { taskWorkflow } from '../task/task.js';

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

async function startTask(
  { surroundings, state }: ProjectContext,
  id: string,
  ended?: { grant?: Grant },
): Promise<void> {
  const workflowId = taskWorkflowId(surroundings.project, id);
  const isNew = await started(
    startChild(taskWorkflow, {
      ...CHILD,
      workflowId,
      staticSummary: `Task \`${id}\``,
      args: [{ ...surroundings, id, limits: state.limits, ended }],
    }),
  );
  if (!isNew) await send(workflowId, briefWantedSignal, {});
}

const grantOf = ({ state }: ProjectContext, task: OpenTask): Grant | undefined =>
  isWorking(task) && task.slot
    ? {
        step: task.brief.step,
        slot: task.slot,
        limits: state.limits,
        guest: task.guest,
        funds: task.funds,
        host: task.host,
      }
    : undefined;

export async function sendGrant(context: ProjectContext, task: OpenTask): Promise<void> {
  const grant = grantOf(context, task);
  const workflow = taskWorkflowId(context.surroundings.project, task.brief.id);
  if (grant) await send(workflow, grantSignal, grant);
}

/** Takes over a task from the ledger. A new workflow needs leave anew for a step under way. */
export async function adoptTask(context: ProjectContext, task: OpenTask): Promise<void> {
  await startTask(context, task.brief.id);
  await sendGrant(context, task);
}

export async function openTask(context: ProjectContext, brief: Brief): Promise<OpenTask> {
  const { state, starting } = context;
  let task = state.tasks.find((open) => open.brief.id === brief.id);
  if (!task) {
    // Step 0 is before any report, so nothing is granted to a workflow that is not yet there.
    task = { brief: { ...brief, step: 0, next: 'commit' }, ready: false };
    state.tasks.push(task);
    starting.set(brief.id, startTask(context, brief.id));
  }
  await starting.get(brief.id);
  starting.delete(brief.id);
  return task;
}

/** Sends the merge queue what it has not yet been told. */
export async function feedQueue(context: ProjectContext): Promise<void> {
  const { state, surroundings } = context;
  const branch = state.limits.integrationBranch;
  const workflowId = queueWorkflowId(surroundings.project, branch);
  const gate = gateOf(state);
  const isKnown = context.queue?.branch === branch;

  const requests: QueueRequest[] = [];
  if (state.sync && !state.sync.queued) {
    state.sync.queued = true;
    requests.push(state.sync.request);
  }
  for (const task of state.tasks) {
    const { id, step, merge, next, fixesBase } = task.brief;
    if (next !== 'merge' || !merge || task.queued) continue;
    if (task.isOrdered && !merge.withdrawn) continue;
    task.queued = true;
    requests.push({ kind: 'merge', task: id, step, fixesBase, ...merge });
  }
  if (!requests.length && (isKnown ? context.queue?.gate === gate : !state.run)) return;

  if (!isKnown) {
    const args: Parameters<typeof mergeQueueWorkflow> = [{ ...surroundings, branch }];
    const staticSummary = 'Checks each merge, then moves the branch';
    const start = startChild(mergeQueueWorkflow, { ...CHILD, workflowId, staticSummary, args });
    if (await started(start)) forgetQueue(context, requests);
  }
  context.queue = { branch, gate };
  if (!(await send(workflowId, enqueueSignal, { gate, requests }))) {
    context.queue = undefined;
    forgetQueue(context, []);
  }
}

/** A new queue knows nothing, so all but the requests now being sent must be sent again. */
function forgetQueue(context: ProjectContext, sending: QueueRequest[]): void {
  const { state } = context;
  state.queueHold = undefined;
  if (state.sync) state.sync.queued = sending.includes(state.sync.request);
  for (const task of state.tasks) {
    task.queued &&= sending.some((sent) => sent.kind === 'merge' && sent.task === task.brief.id);
  }
  context.changed();
}

/** A terminated workflow tells nobody, so the project asks after its children. */
export async function reconcile(context: ProjectContext, tasks: OpenTask[]): Promise<void> {
  const { state, host, starting } = context;
  const { project } = context.surroundings;
  const settled = tasks.filter(({ brief }) => !starting.has(brief.id));
  const queueId = queueWorkflowId(project, state.limits.integrationBranch);
  const liaisons = new Map<string, Liaison>();
  if (state.intake) liaisons.set(intakeWorkflowId(project), state.intake);
  for (const { brief, pull } of settled)
    if (pull && brief.next === 'deliver') liaisons.set(pullWorkflowId(project, brief.id), pull);
  const own = settled.map(({ brief }) => taskWorkflowId(project, brief.id));
  const ids = [queueId, ...own, ...liaisons.keys()];
  const ended = await host.insist('findEndedWorkflows', { ids }, 'Look for ended workflows');

  for (const [id, liaison] of liaisons) if (ended.includes(id)) liaison.told = undefined;
  if (ended.includes(queueId) && context.queue) {
    context.queue = undefined;
    forgetQueue(context, []);
  }
  for (const task of settled) {
    const { brief } = task;
    if (!ended.includes(taskWorkflowId(project, brief.id)) || !state.tasks.includes(task)) continue;
    await startTask(context, brief.id, { grant: grantOf(context, task) });
  }
}
