import { condition, continueAsNew, setCurrentDetails } from '@temporalio/workflow';
import { keyOf, mayLand, type QueueMode, type Hold } from '../../domain/engine/merge.js';
import type { MergeRequest, QueueRequest, SyncRequest } from '../../domain/engine/merge.js';
import { projectWorkflowId, taskWorkflowId } from '../../domain/engine/names.js';
import { count } from '../../domain/engine/text.js';
import { isHistoryLong } from '../shared/history-length.js';
import { activitiesOn } from '../shared/activities.js';
import { landBatch } from './land-batch.js';
import { runOperation } from './branch-operation.js';
import type { CheckSlot } from './checker.js';
import * as messages from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';
import { setAttributes } from '../shared/visibility.js';

interface QueueInput extends messages.WorkflowContext {
  branch: string;
  /** Carried over from the previous run of the workflow. */
  state?: QueueState;
}

interface QueueState {
  gate: QueueMode;
  requests: QueueRequest[];
  hold?: Hold;
  /** How many rounds in a row were held, with no news in between. */
  heldRounds?: number;
  /** How long the last slow round took. */
  slowMs?: number;
}

const LONGEST_WAIT_MS = 5 * 60_000;

const SLOW_ROUND_MS = 10_000;

/** Where checks are slow, a short wait lets tasks that end together share one run of them. */
const gatherFor = (slowMs: number): number => Math.min(slowMs / 10, 10_000);

/** Each look adds to the history, and a hold may stand for days. `liza run` ends the wait. */
const waitAfter = ({ kind }: Hold, heldRounds: number): number =>
  Math.min((kind === 'fault' ? 30_000 : 3000) * 2 ** heldRounds, LONGEST_WAIT_MS);

/** The only workflow that moves the branch. All that is waiting is checked together. */
export async function mergeQueueWorkflow(input: QueueInput): Promise<never> {
  const { project, branch } = input;
  const state: QueueState = input.state ?? { gate: 'closed', requests: [] };
  const lane: CheckSlot = { activities: activitiesOn(project), branch, gate: () => state.gate };
  const projectId = projectWorkflowId(project);
  let hasNews = false;

  receive(messages.enqueueSignal, ({ gate, requests }) => {
    hasNews ||= gate !== state.gate || requests.some((r) => r.withdrawn || r.kind === 'sync');
    state.gate = gate;
    for (const request of requests) enqueue(state.requests, request);
  });
  const merges = (): MergeRequest[] => state.requests.filter((request) => request.kind === 'merge');
  const withdrawals = (): MergeRequest[] => merges().filter(({ withdrawn }) => withdrawn);
  const landable = (): MergeRequest[] => merges().filter((request) => mayLand(request, state.gate));
  const operation = (): SyncRequest | undefined =>
    state.requests.find((request) => request.kind === 'sync');
  const remove = (done: QueueRequest): void => {
    state.requests = state.requests.filter((request) => request !== done);
  };

  async function setHold(hold?: Hold): Promise<void> {
    if (hold?.reason === state.hold?.reason) return;
    state.hold = hold;
    await send(projectId, messages.queueHoldSignal, { hold });
  }

  async function doOperation(request: SyncRequest): Promise<void> {
    const result = await runOperation(lane, request);
    remove(request);
    // The project forgets the queue's hold with this answer. If it still stands, it is sent anew.
    state.hold = undefined;
    await send(projectId, messages.syncResultSignal, { ticket: request.ticket, result });
  }

  async function doMerges(requests: MergeRequest[]): Promise<void> {
    const wereWithdrawn = requests.every(({ withdrawn }) => withdrawn);
    const started = Date.now();
    const { answers, hold } = await landBatch(lane, requests);
    if (Date.now() - started >= SLOW_ROUND_MS) state.slowMs = Date.now() - started;
    const answered = requests.flatMap((request) =>
      answers
        .filter(({ key }) => key === keyOf(request))
        .map(({ result }) => ({ request, result })),
    );
    for (const { request } of answered) remove(request);

    if (hold?.kind === 'base') {
      if (state.gate === 'open') state.gate = 'fixes-only';
      await send(projectId, messages.redBaseSignal, { hold });
    } else if (!wereWithdrawn || !merges().length)
      await setHold(merges().length ? hold : undefined);
    await Promise.all(
      answered.map(({ request: { task, step }, result }) =>
        send(taskWorkflowId(project, task), messages.mergeResultSignal, { step, result }),
      ),
    );
    const { heldRounds = 0 } = state;
    const mustWait = hold && hold.kind !== 'base' && !wereWithdrawn;
    const isUnchanged = mustWait && !(await condition(() => hasNews, waitAfter(hold, heldRounds)));
    state.heldRounds = isUnchanged ? heldRounds + 1 : 0;
  }

  setAttributes(input, {});
  for (;;) {
    if (isHistoryLong()) {
      return continueAsNew<typeof mergeQueueWorkflow>({ ...input, state });
    }
    setCurrentDetails(`${count(state.requests.length, 'request')} waiting; gate ${state.gate}`);
    const isUrgent = (): boolean => Boolean(withdrawals()[0] ?? operation());
    await condition(() => isUrgent() || landable().length > 0);
    if (state.slowMs && !isUrgent()) await condition(isUrgent, gatherFor(state.slowMs));
    if (!isUrgent() && !landable().length) continue;
    hasNews = false;
    const asked = operation();
    if (withdrawals().length) await doMerges(withdrawals());
    else await (asked ? doOperation(asked) : doMerges(landable()));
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
