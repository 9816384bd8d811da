import { condition, continueAsNew, setCurrentDetails, workflowInfo } from '@temporalio/workflow';
import { keyOf, type Hold, type QueueRequest } from '../domain/merge.js';
import { projectWorkflowId, taskWorkflowId } from '../domain/names.js';
import { count } from '../domain/text.js';
import { hostOf } from './host.js';
import { merge, sync, type Lane } from './landing.js';
import * as messages from './messages.js';
import { receive, send } from './post.js';
import { setAttributes } from './visibility.js';

export interface QueueInput extends messages.Surroundings {
  branch: string;
  /** Carried over from the previous run of the workflow. */
  state?: QueueState;
}

interface QueueState {
  gate: messages.Gate;
  requests: QueueRequest[];
  hold?: Hold;
}

// A worker that restarts replays the whole history before it can go on.
const HISTORY_LIMIT = 1500;

/** The only workflow that moves the branch. It lands one request at a time. */
export async function mergeQueueWorkflow(input: QueueInput): Promise<never> {
  const { project, branch } = input;
  const state: QueueState = input.state ?? { gate: 'closed', requests: [] };
  const lane: Lane = { host: hostOf(project), branch, gate: () => state.gate };
  let hasNews = false;

  receive(messages.enqueueSignal, ({ gate, requests }) => {
    hasNews ||= gate !== state.gate || requests.some((r) => r.withdrawn || r.kind === 'sync');
    state.gate = gate;
    for (const request of requests) enqueue(state.requests, request);
  });
  const next = (): QueueRequest | undefined =>
    state.requests.find((request) => request.withdrawn) ??
    state.requests.find((request) => request.kind === 'sync') ??
    (state.gate === 'open' ? state.requests[0] : undefined);
  const remove = (done: QueueRequest): void => {
    state.requests = state.requests.filter((request) => request !== done);
  };
  const setHold = async (hold?: Hold): Promise<void> => {
    if (hold?.reason === state.hold?.reason) return;
    state.hold = hold;
    await send(projectWorkflowId(project), messages.queueHoldSignal, { hold });
  };

  setAttributes(input, {});
  for (;;) {
    if (workflowInfo().historyLength > HISTORY_LIMIT) {
      return continueAsNew<typeof mergeQueueWorkflow>({ ...input, state });
    }
    setCurrentDetails(`${count(state.requests.length, 'request')} waiting; gate ${state.gate}`);
    await condition(() => next() !== undefined);
    const request = next();
    hasNews = false;

    if (request?.kind === 'sync') {
      const result = await sync(lane, request);
      remove(request);
      // The project forgets the queue's hold with this answer. If it still stands, it is sent anew.
      state.hold = undefined;
      const answer = { ticket: request.ticket, result };
      await send(projectWorkflowId(project), messages.syncResultSignal, answer);
    } else if (request) {
      const result = await merge(lane, request);
      if (result.outcome === 'held') {
        await setHold(result.hold);
        await condition(() => hasNews, result.hold.kind === 'fault' ? '30 seconds' : '3 seconds');
      } else if (result.outcome !== 'later') {
        remove(request);
        if (result.outcome !== 'withdrawn' || !state.requests.length) await setHold(undefined);
        const answer = { step: request.step, result };
        await send(taskWorkflowId(project, request.task), messages.mergeResultSignal, answer);
      }
    }
  }
}

/** A request is changed in place, so that its landing sees a withdrawal while it is under way. */
function enqueue(requests: QueueRequest[], request: QueueRequest): void {
  if (!requests.some((other) => keyOf(other) === keyOf(request))) requests.push(request);
  for (const other of requests) {
    const isSame =
      request.kind === 'sync' ? other.kind === 'sync' : keyOf(other) === keyOf(request);
    if (isSame) other.withdrawn ||= request.withdrawn;
  }
}
