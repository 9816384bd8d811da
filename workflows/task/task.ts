import {
  allHandlersFinished,
  ApplicationFailure,
  condition,
  continueAsNew,
  setHandler,
} from '@temporalio/workflow';
import type { Limits } from '../../domain/engine/budget/limits.js';
import { projectWorkflowId } from '../../domain/engine/names.js';
import type { Order } from '../../domain/engine/pipeline/control.js';
import { type Grant, summarizeTask } from '../../domain/engine/project/project.js';
import { afterEarlyTester, testerGoesOn } from '../../domain/engine/task/early-tester.js';
import {
  IllegalTransition,
  type Moment,
  type TaskCommand,
  type TaskEvent,
} from '../../domain/engine/task/events.js';
import { obey } from '../../domain/engine/task/obey.js';
import { nextStep } from '../../domain/engine/task/step.js';
import { isFinished, statusOf, type Task } from '../../domain/engine/task/task.js';
import { transition } from '../../domain/engine/task/transition.js';
import type { Envelope } from '../../domain/envelope.js';
import { activitiesOn } from '../shared/activities.js';
import { isHistoryLong } from '../shared/history-length.js';
import * as messages from '../shared/messages.js';
import { receive, replyTo, send } from '../shared/signals.js';
import { showTask } from '../shared/visibility.js';
import { EarlyTesterRun } from './early-tester.js';
import { type Inbox, performStep } from './steps.js';

interface TaskInput extends messages.WorkflowContext {
  id: string;
  limits: Limits;
  /** Carried over from the previous run of the workflow. */
  task?: Task;
  /** An earlier workflow for this task was ended from outside, perhaps in a granted step. */
  ended?: { grant?: Grant };
}

interface Request {
  command: TaskCommand;
  refusal?: string;
  isAnswered?: boolean;
}

const refusal = (message: string): ApplicationFailure =>
  ApplicationFailure.nonRetryable(message, 'validation');

export async function taskWorkflow(input: TaskInput): Promise<{ status: string }> {
  const activities = activitiesOn(input.project);
  const tester = new EarlyTesterRun(activities);
  const waiting: Request[] = input.ended ? [{ command: { type: 'halt' } }] : [];
  const applied: Request[] = [];
  const orders: Order[] = [];
  const inbox: Inbox = {
    grant: input.ended?.grant,
    isInterrupted: () => waiting.length + orders.length > 0,
  };
  let known = input.task;
  // Ahead of `known` while it is being recorded.
  let latest = input.task;

  const limits = (): Limits => inbox.grant?.limits ?? input.limits;
  const now = (): Moment => ({ time: new Date().toISOString(), limits: limits() });
  const after = (task: Task, event: TaskEvent): Task => transition(task, event, now());
  const withoutTester = async (task: Task): Promise<Task> =>
    afterEarlyTester(task, await tester.collect(task), now());
  const refusalOf = (task: Task, command: TaskCommand): string | undefined => {
    try {
      return void after(task, command);
    } catch (error) {
      if (error instanceof IllegalTransition) return error.message;
      throw error;
    }
  };
  const report = async (): Promise<unknown> =>
    known &&
    send(
      projectWorkflowId(input.project),
      messages.summarySignal,
      summarizeTask(known, inbox.isInterrupted()),
    );

  setHandler(messages.taskQuery, () => known);
  receive(messages.knockSignal, () => undefined);
  receive(messages.grantSignal, (grant) => {
    inbox.grant = grant;
    if (latest) showTask(input, latest, grant);
  });
  receive(messages.evictSignal, (eviction) => (inbox.eviction = eviction));
  receive(messages.orderSignal, (order) => {
    if (!latest?.obeyed?.includes(order.id)) orders.push(order);
  });
  receive(messages.mergeResultSignal, (answer) => (inbox.mergeAnswer = answer));
  receive(messages.summaryWantedSignal, () => void report().catch(() => false));
  setHandler(
    messages.commandUpdate,
    async (request) => {
      const order: Request = { command: request.body };
      waiting.push(order);
      await condition(() => Boolean(order.isAnswered));
      if (order.refusal || !known) throw refusal(order.refusal ?? 'The task is gone.');
      return replyTo(request, known);
    },
    {
      validator: ({ body }: Envelope<TaskCommand>) => {
        const message = known && !waiting.length && refusalOf(known, body);
        if (message) throw refusal(message);
      },
    },
  );

  const load = (): Promise<Task> =>
    activities.locally('Read the task', (it) => it.loadTask({ id: input.id }));
  let task = input.task ?? (await load());
  // Whether the task follows from stored events alone, so that a replay must arrive at it too.
  let isReplayable = true;
  for (;;) {
    if (isHistoryLong() && allHandlersFinished() && !inbox.isInterrupted() && !task.earlyTester) {
      const { ended, ...rest } = input;
      return continueAsNew<typeof taskWorkflow>({ ...rest, limits: limits(), task });
    }
    latest = task;
    showTask(input, task, inbox.grant);
    // A command that removes a worktree is answered with where the work went.
    const answered = nextStep(task) === 'retire' ? [] : applied.splice(0);
    const summary = `Record: ${statusOf(task)}`;
    const record = { task, isWithdrawn: inbox.isInterrupted(), isAwaited: answered.length > 0 };
    await (isReplayable && !record.isAwaited
      ? activities.locally(summary, (it) => it.recordTask(record))
      : activities.retrying(summary).recordTask(record));
    known = task;
    for (const order of answered) order.isAnswered = true;
    if (isFinished(task) && !waiting.length) break;

    if (task.earlyTester?.grant && !inbox.isInterrupted())
      tester.start(task, task.earlyTester.grant);
    const step = performStep(task, { activities, inbox, tester, report, project: input.project });
    if (task.earlyTester && (await tester.endsDuring(step))) {
      // At once, so that its slot and what it did not spend go back to the project.
      latest = task = await withoutTester(task);
      const ended = { task, isWithdrawn: false, isAwaited: false };
      await activities.retrying("Record the tester's run").recordTask(ended);
      known = task;
    }
    const event = await step;
    if (task.earlyTester && tester.grant)
      task = { ...task, earlyTester: { ...task.earlyTester, grant: tester.grant } };
    const before = task;
    if (event) task = after(task, event);
    if (task.earlyTester && (inbox.isInterrupted() || !testerGoesOn(before, event, task)))
      task = await withoutTester(task);
    isReplayable = event?.type !== 'host-lost' && !inbox.isInterrupted();
    // Commands take effect here alone, between steps, so none can race a run or a merge.
    for (const order of waiting.splice(0)) {
      order.refusal = refusalOf(task, order.command);
      if (!order.refusal) task = after(task, order.command);
      applied.push(order);
    }
    for (const order of orders.splice(0)) task = obey(task, order, now());
  }
  await condition(allHandlersFinished);
  return { status: statusOf(task) };
}
