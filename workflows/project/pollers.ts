import { startChild } from '@temporalio/workflow';
import { intakeWorkflowId, pullWorkflowId } from '../../domain/engine/names.js';
import { intakeOrderFor, pullOrderFor } from '../../domain/engine/project/allot.js';
import type { Poller } from '../../domain/engine/project/pollers.js';
import { CHILD, started } from '../shared/children.js';
import { intakeOrderSignal, pullOrderSignal } from '../shared/messages.js';
import { send } from '../shared/signals.js';
import { intakeWorkflow } from '../tickets/intake.js';
import { pullRequestWorkflow } from '../tickets/pull-request.js';
import type { ProjectContext } from './context.js';

/** Gives `order` unless it is the last one given, and starts the workflow if none takes it. */
async function tell<Order>(
  poller: Poller,
  order: Order,
  signal: (order: Order & { asked: number }) => Promise<boolean>,
  start: (order: Order & { asked: number }) => Promise<unknown>,
): Promise<void> {
  const told = JSON.stringify(order);
  if (poller.told === told) return;
  Object.assign(poller, { told, asked: poller.asked + 1, isResting: false });
  const numbered = { ...order, asked: poller.asked };
  if (!(await signal(numbered)) && !(await started(start(numbered)))) await signal(numbered);
}

/** Tells the intake and each pull request what has changed for it. */
export async function updatePollers({ state, shared }: ProjectContext): Promise<void> {
  const { project } = shared;
  const pulls = state.tasks
    .filter(({ summary }) => summary.next === 'deliver')
    .map((open) => {
      const { id: task } = open.summary;
      const workflowId = pullWorkflowId(project, task);
      const options = { ...CHILD, workflowId, staticSummary: `Pull request of \`${task}\`` };
      return tell(
        (open.pull ??= { asked: 0 }),
        pullOrderFor(state, open),
        (order) => send(workflowId, pullOrderSignal, order),
        (order) =>
          startChild(pullRequestWorkflow, { ...options, args: [{ ...shared, task, order }] }),
      );
    });
  const ends = (state.endedPulls?.splice(0) ?? []).map((task) =>
    send(pullWorkflowId(project, task), pullOrderSignal, { asked: 0, step: 0, wish: 'end' }),
  );

  const wanted = intakeOrderFor(state);
  const workflowId = intakeWorkflowId(project);
  const options = {
    ...CHILD,
    workflowId,
    staticSummary: 'Takes tickets, and keeps them up to date',
  };
  const intake =
    state.intake &&
    wanted &&
    tell(
      state.intake,
      wanted,
      (order) => send(workflowId, intakeOrderSignal, order),
      (order) => startChild(intakeWorkflow, { ...options, args: [{ ...shared, order }] }),
    );
  await Promise.all([...pulls, ...ends, intake]);
}
