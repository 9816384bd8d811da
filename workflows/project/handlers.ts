import type { UpdateDefinition } from '@temporalio/common';
import { ApplicationFailure, condition, setHandler } from '@temporalio/workflow';
import type { Limits } from '../../domain/engine/budget/limits.js';
import type { SyncOptions, SyncResult } from '../../domain/engine/merge.js';
import { addFinished } from '../../domain/engine/project/account.js';
import { recordOf, takeSummary } from '../../domain/engine/project/allot.js';
import { takeNews, wakePollers } from '../../domain/engine/project/pollers.js';
import {
  isWorking,
  markPipelineDue,
  type ProjectState,
} from '../../domain/engine/project/project.js';
import type { Envelope } from '../../domain/envelope.js';
import { faultOf } from '../shared/activities.js';
import { refuseIfOverdue } from '../shared/history-length.js';
import * as messages from '../shared/messages.js';
import { receive, replyTo } from '../shared/signals.js';
import { openTask, reconcile } from './children.js';
import type { ProjectContext } from './context.js';
import { welcome } from './hosts.js';
import { askPipeline, holdForFault } from './pipeline.js';

function refuse(message: string): never {
  throw ApplicationFailure.nonRetryable(message, 'validation');
}

function assertLimitsFit({ limits, tasks }: ProjectState, next?: Limits): void {
  const merging = tasks.find(({ summary }) => summary.next === 'merge');
  if (merging && next && next.integrationBranch !== limits.integrationBranch) {
    refuse(
      `Task ${merging.summary.id} is waiting to merge into ${limits.integrationBranch}. ` +
        'Let it finish, or cancel it, before you change integration_branch.',
    );
  }
}

/** A branch that moved while an agent was at work may be that agent's doing. */
function adoptionFor(state: ProjectState, accept: boolean): SyncOptions['adopt'] {
  if (accept) return 'always';
  return state.damageHold || state.tasks.some(isWorking) ? 'never' : 'if-nothing-lost';
}

/** The base may have moved on since the project last had work. */
function syncIfSettled(context: ProjectContext): void {
  const { state } = context;
  if (state.mode === 'running' && state.run && !state.damageHold && recordOf(state).settled) {
    context.requestSync({ ...state.run, adopt: adoptionFor(state, false) }, true);
  }
}

export function handleSignals(context: ProjectContext, answers: Map<string, SyncResult>): void {
  const apply = (change: (state: ProjectState) => void): void => {
    change(context.state);
    context.changed();
  };
  receive(messages.knockSignal, () => undefined);
  receive(messages.summarySignal, (summary) => apply((state) => takeSummary(state, summary)));
  receive(messages.pipelineAnswerSignal, ({ id, answer }) => {
    if (context.pipelineAnswers.has(id)) context.pipelineAnswers.set(id, answer);
  });
  receive(messages.firedSignal, ({ fault }) =>
    apply((state) => {
      markPipelineDue(state);
      if (fault && state.pipeline) holdForFault(state.pipeline, fault);
    }),
  );
  receive(messages.pollerSignal, (news) =>
    apply((state) => {
      takeNews(state, news);
      if (!news.changedBoard) return;
      state.mayHaveReady = true;
      markPipelineDue(state);
    }),
  );
  receive(messages.commandSpendSignal, ({ spend }) =>
    apply((state) => Object.assign(state, { commandSpend: spend, mayHaveReady: true })),
  );
  receive(messages.queueHoldSignal, ({ hold }) => apply((state) => (state.queueHold = hold)));
  receive(messages.redBaseSignal, ({ hold }) =>
    apply((state) => Object.assign(state, { baseHold: hold, mayHaveReady: true })),
  );
  receive(messages.holdBackSignal, ({ mode, reason }) =>
    apply((state) => {
      if (state.mode !== 'stopped') state.mode = mode;
      state.modeReason = reason;
      if (mode === 'stopped' && state.sync) {
        const request = { ...state.sync.request, withdrawn: true };
        state.sync = { ...state.sync, request, queued: false };
      }
    }),
  );
  receive(messages.syncResultSignal, ({ ticket, result }) =>
    apply((state) => {
      answers.set(ticket, result);
      state.queueHold = undefined;
      if (state.sync?.request.ticket !== ticket) return;
      if (state.sync.vital) state.baseHold = 'hold' in result ? result.hold : undefined;
      state.mayHaveReady = true;
      state.sync = undefined;
      markPipelineDue(state);
    }),
  );
}

export function handleCommands(context: ProjectContext, answers: Map<string, SyncResult>): void {
  const { activities } = context;
  function answer<Body extends object, Result>(
    update: UpdateDefinition<Envelope<Result>, [Envelope<Body>]>,
    handle: (body: Body, state: ProjectState, requestId: string) => Promise<Result>,
  ): void {
    setHandler(
      update,
      async (request) => {
        await condition(() => context.isLoaded && !context.cleanUps);
        return replyTo(request, await handle(request.body, context.state, request.requestId));
      },
      {
        validator: ({ body }) => {
          // A host that could not offer itself would be taken for lost.
          if (update.name !== messages.offerUpdate.name) refuseIfOverdue();
          assertLimitsFit(context.state, (body as { limits?: Limits }).limits);
        },
      },
    );
  }

  setHandler(messages.projectQuery, () => (context.isLoaded ? context.record() : undefined));

  answer(messages.addTasksUpdate, async ({ batch }, state, requestId) => {
    syncIfSettled(context);
    const admitted = await activities.retrying('Add tasks').admitBatch({ batch, requestId });
    if ('refused' in admitted) refuse(admitted.refused);
    await Promise.all(admitted.begun.map((summary) => openTask(context, summary)));
    state.mayHaveReady = true;
    markPipelineDue(state);
    addFinished(state, admitted.finished);
    await context.publish();
    return { added: admitted.added };
  });

  answer(
    messages.startUpdate,
    ({ limits, accept, untilSettled, until, reason, tickets, ...options }, state) => {
      const staysOn = state.mode === 'running' && state.run?.untilSettled === false;
      state.limits = limits;
      state.run = { ...options, until, untilSettled: untilSettled && !staysOn };
      state.mode = 'running';
      state.modeReason = reason;
      state.baseHold = undefined;
      state.loginHold = undefined;
      if (tickets) state.intake = { asked: 0, ...state.intake, options: tickets };
      wakePollers(state);
      state.mayHaveReady = true;
      if (accept) state.damageHold = undefined;
      if (!state.damageHold) {
        context.requestSync({ ...options, adopt: adoptionFor(state, accept) }, true);
      }
      context.mustReconcile = true;
      context.requestEvaluation();
      return context.publish();
    },
  );

  answer(messages.pipelineCommandUpdate, async (command, _, id) => {
    // The command must meet the pipeline state as the latest news leaves it.
    const pipeline = context.requestEvaluation();
    const isSteady = (): boolean => !pipeline.isDue && !pipeline.isBusy;
    await condition(isSteady);
    syncIfSettled(context);
    const changed = await askPipeline(context, { id, isRunning: false, command });
    if ('refused' in changed) refuse(changed.refused);
    context.requestEvaluation();
    await condition(isSteady);
    await context.publish();
    return 'made' in changed ? changed : {};
  });

  answer(messages.syncUpdate, async ({ limits, accept, ...options }, state) => {
    if (state.damageHold) return { outcome: 'held', hold: state.damageHold } as const;
    state.limits = limits;
    let result: SyncResult | undefined;
    do {
      // A revert or a check says nothing of the base, so it must not take the place of a sync.
      // All that wait are woken together, and only the first finds the place still free.
      while (options.operation && state.sync) await condition(() => !state.sync);
      const isVital = Boolean(state.baseHold) && !options.operation;
      const adopt = adoptionFor(state, accept);
      const ticket = context.requestSync({ ...options, adopt }, isVital);
      await condition(() => answers.has(ticket) || !state.sync);
      result = answers.get(ticket);
      // With no answer, a sync took its place before the queue was told of it.
    } while (!result && options.operation && state.mode !== 'stopped');
    await context.publish(options.operation ? 'rebuild' : 'now');
    return result ?? ({ outcome: 'withdrawn' } as const);
  });

  answer(messages.openTaskUpdate, async ({ id, limits }, state) => {
    state.limits = limits ?? state.limits;
    const known = state.tasks.find(({ summary }) => summary.id === id);
    if (known) await reconcile(context, [known]);
    const summary = await activities.retrying(`Look up ${id}`).readSummary({ id });
    if (!summary || summary.finished) return { open: false };
    await openTask(context, summary);
    context.changed();
    return { open: true };
  });

  answer(messages.offerUpdate, (offer) => welcome(context, offer));

  answer(messages.limitsUpdate, ({ limits }, state) => {
    Object.assign(state, { limits, mayHaveReady: true });
    return context.publish();
  });

  answer(messages.deleteTaskUpdate, async ({ id }) => {
    await activities.retrying(`Delete ${id}`).deleteTask({ id });
    return context.publish('rebuild');
  });

  answer(messages.cleanUpUpdate, async (_, state) => {
    const isQuiet = state.mode !== 'running' && recordOf(state).settled;
    context.cleanUps += 1;
    const cleanup = await activities
      .mayFail('Remove what no task needs')
      .cleanUp({ isQuiet })
      .catch((error: unknown) => refuse(faultOf(error)))
      .finally(() => (context.cleanUps -= 1));
    await context.publish('rebuild');
    return cleanup;
  });

  answer(messages.exportUpdate, async ({ rebuild }, state) => {
    if (rebuild) await reconcile(context, state.tasks);
    return context.publish(rebuild ? 'rebuild' : 'now');
  });
}
