import { startChild } from '@temporalio/workflow';
import { stageOf, type FiringState } from '../../domain/engine/pipeline/join.js';
import { taskWorkflowId, transitionWorkflowId } from '../../domain/engine/names.js';
import type { Steering } from '../../domain/engine/project/project.js';
import { faultOf } from '../shared/activities.js';
import { orderSignal, tallySignal } from '../shared/messages.js';
import { send } from '../shared/signals.js';
import { CHILD, openTask, started } from './children.js';
import type { ProjectContext } from './context.js';
import { transitionWorkflow } from '../pipeline/transition.js';

export function holdForFault(steering: Steering, reason: string): void {
  const hold = { kind: 'fault', reason, next: 'mend that, then liza run' } as const;
  Object.assign(steering, { hold, parks: true, isBusy: false, isDue: false });
}

/** It stands until a person's next command. */
const hasFault = ({ hold }: Steering): boolean => hold?.kind === 'fault';

const isDue = ({ route, tally }: FiringState): boolean => stageOf(route, tally) === 'due';

/** A firing that is due is told at every survey, in case its workflow was ended from outside. */
async function tellFirings(
  context: ProjectContext,
  steering: Steering,
  firings: FiringState[],
): Promise<void> {
  const { surroundings } = context;
  const idOf = (key: string): string => transitionWorkflowId(surroundings.project, key);
  const { told } = steering;
  const live = firings.filter(({ route, tally }) => stageOf(route, tally) !== 'void');
  steering.told = Object.fromEntries(live.map(({ key, tally }) => [key, JSON.stringify(tally)]));

  const news = live.filter(
    (firing) => isDue(firing) || told[firing.key] !== steering.told[firing.key],
  );
  const gone = Object.keys(told).filter((key) => !(key in steering.told));
  await Promise.all([
    ...news.map(async (firing) => {
      const workflowId = idOf(firing.key);
      const staticSummary = `Transition \`${firing.route.name}\``;
      const args: Parameters<typeof transitionWorkflow> = [{ ...surroundings, ...firing }];
      const isNew = await started(
        startChild(transitionWorkflow, { ...CHILD, workflowId, staticSummary, args }),
      );
      if (!isNew) await send(workflowId, tallySignal, { tally: firing.tally });
    }),
    ...gone.map((key) => send(idOf(key), tallySignal, {})),
  ]);
}

async function survey(context: ProjectContext, steering: Steering): Promise<void> {
  const { state, host, surroundings } = context;
  const isRunning = state.mode === 'running' && !state.sync && !state.baseHold && !state.damageHold;
  const wereOpen = new Set(state.tasks.map(({ brief }) => brief.id));
  const { hold, parks, guests, sprint, orders, firings } = await host.attempt(
    'surveyCourse',
    { isRunning },
    'Look over the goal and the sprint',
  );
  if (hasFault(steering)) return;
  Object.assign(steering, { hold, parks, guests, sprint });

  for (const { order, brief } of orders) {
    // It has finished since the survey, and must not be started again.
    if (wereOpen.has(brief.id) && !state.tasks.some((open) => open.brief.id === brief.id)) continue;
    await openTask(context, brief);
    await send(taskWorkflowId(surroundings.project, brief.id), orderSignal, order);
  }
  for (const task of state.tasks)
    task.isOrdered = orders.some(({ brief }) => brief.id === task.brief.id) || undefined;
  await tellFirings(context, steering, firings);
  steering.isBusy = !hasFault(steering) && (orders.length > 0 || firings.some(isDue));
  state.mayHaveReady = true;
}

/** Runs before anything is granted or merged, so that a hold which the news calls for is in time. */
export async function steer(context: ProjectContext): Promise<void> {
  const { steering } = context.state;
  while (steering?.isDue) {
    steering.isDue = false;
    if (!hasFault(steering)) {
      steering.isBusy = true;
      await survey(context, steering).catch((error: unknown) =>
        holdForFault(steering, faultOf(error)),
      );
    }
    context.changed();
  }
}
