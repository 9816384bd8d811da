import { startChild } from '@temporalio/workflow';
import type { QueueRequest } from '../../domain/engine/merge.js';
import {
  intakeWorkflowId,
  pullWorkflowId,
  queueWorkflowId,
  taskWorkflowId,
} from '../../domain/engine/names.js';
import { queueModeOf } from '../../domain/engine/project/allot.js';
import type { Poller } from '../../domain/engine/project/pollers.js';
import {
  isWorking,
  type Grant,
  type OpenTask,
  type TaskSummary,
} from '../../domain/engine/project/project.js';
import { mergeQueueWorkflow } from '../merge-queue/merge-queue.js';
import { CHILD, started } from '../shared/children.js';
import { enqueueSignal, grantSignal, summaryWantedSignal } from '../shared/messages.js';
import { send } from '../shared/signals.js';
import { taskWorkflow } from '../task/task.js';
import type { ProjectContext } from './context.js';

async function startTask(
  { shared, state }: ProjectContext,
  id: string,
  ended?: { grant?: Grant },
): Promise<void> {
  const workflowId = taskWorkflowId(shared.project, id);
  const isNew = await started(
    startChild(taskWorkflow, {
      ...CHILD,
      workflowId,
      staticSummary: `Task \`${id}\``,
      args: [{ ...shared, id, limits: state.limits, ended }],
    }),
  );
  if (!isNew) await send(workflowId, summaryWantedSignal, {});
}

const grantOf = ({ state }: ProjectContext, task: OpenTask): Grant | undefined =>
  isWorking(task) && task.slot
    ? {
        step: task.summary.step,
        slot: task.slot,
        limits: state.limits,
        extraSlot: task.extraSlot,
        funds: task.funds,
        host: task.host,
        tester: task.tester,
      }
    : undefined;

export async function sendGrant(context: ProjectContext, task: OpenTask): Promise<void> {
  const grant = grantOf(context, task);
  const workflow = taskWorkflowId(context.shared.project, task.summary.id);
  if (grant) await send(workflow, grantSignal, grant);
}

/** Takes over a task from the ledger. A restarted workflow needs its grant again. */
export async function adoptTask(context: ProjectContext, task: OpenTask): Promise<void> {
  await startTask(context, task.summary.id);
  await sendGrant(context, task);
}

export async function openTask(context: ProjectContext, summary: TaskSummary): Promise<OpenTask> {
  const { state, starting } = context;
  let task = state.tasks.find((open) => open.summary.id === summary.id);
  if (!task) {
    // Step 0 is before any report, so nothing is granted to a workflow that is not yet there.
    task = { summary: { ...summary, step: 0, next: 'commit' }, ready: false };
    state.tasks.push(task);
    starting.set(summary.id, startTask(context, summary.id));
  }
  await starting.get(summary.id);
  starting.delete(summary.id);
  return task;
}

/** Sends the merge queue what it has not yet been told. */
export async function feedQueue(context: ProjectContext): Promise<void> {
  const { state, shared } = context;
  const branch = state.limits.integrationBranch;
  const workflowId = queueWorkflowId(shared.project, branch);
  const gate = queueModeOf(state);
  const isKnown = context.queue?.branch === branch;

  const requests: QueueRequest[] = [];
  if (state.sync && !state.sync.queued) {
    state.sync.queued = true;
    requests.push(state.sync.request);
  }
  for (const task of state.tasks) {
    const { id, step, merge, next, fixesBase } = task.summary;
    if (next !== 'merge' || !merge || task.queued) continue;
    if (task.isOrdered && !merge.withdrawn) continue;
    task.queued = true;
    requests.push({ kind: 'merge', task: id, step, fixesBase, ...merge });
  }
  if (!requests.length && (isKnown ? context.queue?.gate === gate : !state.run)) return;

  if (!isKnown) {
    const args: Parameters<typeof mergeQueueWorkflow> = [{ ...shared, branch }];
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
    task.queued &&= sending.some((sent) => sent.kind === 'merge' && sent.task === task.summary.id);
  }
  context.changed();
}

/** A terminated workflow tells nobody, so the project asks after its children. */
export async function reconcile(context: ProjectContext, tasks: OpenTask[]): Promise<void> {
  const { state, activities, starting } = context;
  const { project } = context.shared;
  const settled = tasks.filter(({ summary }) => !starting.has(summary.id));
  const queueId = queueWorkflowId(project, state.limits.integrationBranch);
  const pollers = new Map<string, Poller>();
  if (state.intake) pollers.set(intakeWorkflowId(project), state.intake);
  for (const { summary, pull } of settled)
    if (pull && summary.next === 'deliver') pollers.set(pullWorkflowId(project, summary.id), pull);
  const own = settled.map(({ summary }) => taskWorkflowId(project, summary.id));
  const ids = [queueId, ...own, ...pollers.keys()];
  const ended = await activities.retrying('Look for ended workflows').findEndedWorkflows({ ids });

  for (const [id, poller] of pollers) if (ended.includes(id)) poller.told = undefined;
  if (ended.includes(queueId) && context.queue) {
    context.queue = undefined;
    forgetQueue(context, []);
  }
  for (const task of settled) {
    const { summary } = task;
    if (!ended.includes(taskWorkflowId(project, summary.id)) || !state.tasks.includes(task))
      continue;
    await startTask(context, summary.id, { grant: grantOf(context, task) });
  }
}
