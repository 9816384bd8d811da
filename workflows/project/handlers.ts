import type { UpdateDefinition } from '@temporalio/common';
import { ApplicationFailure, condition, patched, setHandler } from '@temporalio/workflow';
import type { Envelope } from '../../domain/envelope.js';
import type { Limits } from '../../domain/engine/budget/limits.js';
import type { SyncOptions, SyncResult } from '../../domain/engine/merge.js';
import { addFinished } from '../../domain/engine/project/account.js';
import { recordOf, takeBrief } from '../../domain/engine/project/allot.js';
import { rouse, takeNews } from '../../domain/engine/project/pollers.js';
import {
  callForSurvey,
  isWorking,
  type ProjectState,
} from '../../domain/engine/project/project.js';
import { faultOf } from '../shared/activities.js';
import { refuseIfOverdue } from '../shared/history-length.js';
import * as messages from '../shared/messages.js';
import { receive, replyTo } from '../shared/signals.js';
import { openTask, reconcile } from './children.js';
import type { ProjectContext } from './context.js';
import { welcome } from './hosts.js';
import { holdForFault } from './pipeline.js';

function refuse(message: string): never {
  throw ApplicationFailure.nonRetryable(message, 'validation');
}

function assertLimitsFit({ limits, tasks }: ProjectState, next?: Limits): void {
  const merging = tasks.find(({ brief }) => brief.next === 'merge');
  if (merging && next && next.integrationBranch !== limits.integrationBranch) {
    refuse(
      `Task ${merging.brief.id} is waiting to merge into ${limits.integrationBranch}. ` +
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
  receive(messages.briefSignal, (brief) => apply((state) => takeBrief(state, brief)));
  receive(messages.firedSignal, ({ key, fault }) =>
    apply((state) => {
      callForSurvey(state);
      delete state.steering?.told[key];
      if (fault && state.steering) holdForFault(state.steering, fault);
    }),
  );
  receive(messages.liaisonSignal, (news) =>
    apply((state) => {
      takeNews(state, news);
      if (!news.changedBoard) return;
      state.mayHaveReady = true;
      callForSurvey(state);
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
      callForSurvey(state);
    }),
  );
}

export function handleCommands(context: ProjectContext, answers: Map<string, SyncResult>): void {
  const { host } = context;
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

  setHandler(messages.projectQuery, () => recordOf(context.state));

  answer(messages.addTasksUpdate, async ({ batch }, state, requestId) => {
    syncIfSettled(context);
    const admitted = await host.insist('admitBatch', { batch, requestId }, 'Add tasks');
    if ('refused' in admitted) refuse(admitted.refused);
    await Promise.all(admitted.begun.map((brief) => openTask(context, brief)));
    state.mayHaveReady = true;
    callForSurvey(state);
    addFinished(state, { costUsd: admitted.finishedCostUsd, spending: admitted.finished });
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
      rouse(state);
      state.mayHaveReady = true;
      if (accept) state.damageHold = undefined;
      if (!state.damageHold) {
        context.requestSync({ ...options, adopt: adoptionFor(state, accept) }, true);
      }
      context.mustReconcile = true;
      if (patched('steering')) context.beginSteering();
      return context.publish();
    },
  );

  answer(messages.steerUpdate, async ({ command }, _, requestId) => {
    // The command must meet the course as the latest news leaves it.
    const steering = context.beginSteering();
    const isSteady = (): boolean => !steering.isDue && !steering.isBusy;
    await condition(isSteady);
    syncIfSettled(context);
    const changed = await host.insist('changeCourse', { command, requestId }, 'Change the course');
    if ('refused' in changed) refuse(changed.refused);
    context.beginSteering();
    await condition(isSteady);
    await context.publish();
    return changed;
  });

  answer(messages.syncUpdate, async ({ limits, accept, ...options }, state) => {
    if (state.damageHold) return { outcome: 'held', hold: state.damageHold } as const;
    state.limits = limits;
    let result: SyncResult | undefined;
    do {
      // A revert or a check says nothing of the base, so it must not take the place of a sync.
      // All that wait are woken together, and only the first finds the place still free.
      while (options.errand && state.sync) await condition(() => !state.sync);
      const isVital = Boolean(state.baseHold) && !options.errand;
      const adopt = adoptionFor(state, accept);
      const ticket = context.requestSync({ ...options, adopt }, isVital);
      await condition(() => answers.has(ticket) || !state.sync);
      result = answers.get(ticket);
      // With no answer, a sync took its place before the queue was told of it.
    } while (!result && options.errand && state.mode !== 'stopped');
    await context.publish(options.errand ? 'rebuild' : 'now');
    return result ?? ({ outcome: 'withdrawn' } as const);
  });

  answer(messages.openTaskUpdate, async ({ id, limits }, state) => {
    state.limits = limits ?? state.limits;
    const known = state.tasks.find(({ brief }) => brief.id === id);
    if (known) await reconcile(context, [known]);
    const brief = await host.insist('briefTask', { id }, `Look up ${id}`);
    if (!brief || brief.finished) return { open: false };
    await openTask(context, brief);
    context.changed();
    return { open: true };
  });

  answer(messages.offerUpdate, (offer) => welcome(context, offer));

  answer(messages.limitsUpdate, ({ limits }, state) => {
    Object.assign(state, { limits, mayHaveReady: true });
    return context.publish();
  });

  answer(messages.deleteTaskUpdate, async ({ id }) => {
    await host.insist('deleteTask', { id }, `Delete ${id}`);
    return context.publish('rebuild');
  });

  answer(messages.cleanUpUpdate, async (_, state) => {
    const isQuiet = state.mode !== 'running' && recordOf(state).settled;
    context.cleanUps += 1;
    const cleanup = await host
      .attempt('cleanUp', { isQuiet }, 'Remove what no task needs')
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
