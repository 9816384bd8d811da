import { condition, sleep } from '@temporalio/workflow';
import {
  hostNameOf,
  isLost,
  isStranded,
  OFFERS_BEFORE_LOSS,
} from '../../domain/engine/project/hosts.js';
import { passTime, takeOffer } from '../../domain/engine/project/hosts.js';
import type { JoinedHost, Offer, Welcome } from '../../domain/engine/project/hosts.js';
import { taskWorkflowId } from '../../domain/engine/names.js';
import type { OpenTask } from '../../domain/engine/project/project.js';
import { activitiesOn } from '../shared/activities.js';
import { evictSignal } from '../shared/messages.js';
import { send } from '../shared/signals.js';
import type { ProjectContext } from './context.js';

export async function welcome(context: ProjectContext, offer: Offer): Promise<Welcome> {
  const { unfit } = await context.activities.retrying(`Hear from ${offer.name}`).judgeHost(offer);
  const { state } = context;
  if (takeOffer(state, offer, unfit)) context.changed();
  const own = state.tasks.filter((task) => hostNameOf(task) === offer.name);
  return { unfit, tasks: own.map(({ summary }) => summary.sequence) };
}

/** Sets no timer unless another host has joined, and lives. */
export async function watchHosts(context: ProjectContext): Promise<never> {
  const living = (): JoinedHost[] => (context.state.hosts ?? []).filter((host) => !isLost(host));
  for (;;) {
    await condition(() => living().length > 0);
    const patience = Math.min(...living().map(({ lostAfterMs }) => lostAfterMs));
    const pause = Math.ceil(patience / OFFERS_BEFORE_LOSS);
    await sleep(pause);
    if (passTime(context.state, pause)) context.changed();
  }
}

/** Tells each stranded task, anew after each of its reports, to give its host up. */
export async function evictStranded({ state, shared }: ProjectContext): Promise<void> {
  const evictions = state.tasks.map(async (task) => {
    const { id, step } = task.summary;
    const host = hostNameOf(task);
    if (!host || task.knowsEviction || !isStranded(state, task)) return;
    Object.assign(task, { evicted: step, knowsEviction: true });
    await send(taskWorkflowId(shared.project, id), evictSignal, { step, host });
  });
  await Promise.all(evictions);
}

/** Nothing waits for it, since the host may be gone. */
export function stopAway({ shared }: ProjectContext, { summary, host }: OpenTask): void {
  const { id, sequence, step } = summary;
  if (!host) return;
  activitiesOn({ ...shared.project, host })
    .retrying(`Stop ${id}`)
    .stopStep({ id, sequence, step })
    .catch(() => undefined);
}
