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
import { hostOf } from '../shared/activities.js';
import { evictSignal } from '../shared/messages.js';
import { send } from '../shared/signals.js';
import type { ProjectContext } from './context.js';

export async function welcome(context: ProjectContext, offer: Offer): Promise<Welcome> {
  const { unfit } = await context.host.insist('judgeHost', offer, `Hear from ${offer.name}`);
  const { state } = context;
  if (takeOffer(state, offer, unfit)) context.changed();
  const own = state.tasks.filter((task) => hostNameOf(task) === offer.name);
  return { unfit, tasks: own.map(({ brief }) => brief.sequence) };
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
export async function evictStranded({ state, surroundings }: ProjectContext): Promise<void> {
  const evictions = state.tasks.map(async (task) => {
    const { id, step } = task.brief;
    const host = hostNameOf(task);
    if (!host || task.knowsEviction || !isStranded(state, task)) return;
    Object.assign(task, { evicted: step, knowsEviction: true });
    await send(taskWorkflowId(surroundings.project, id), evictSignal, { step, host });
  });
  await Promise.all(evictions);
}

/** Nothing waits for it, since the host may be gone. */
export function stopAway({ surroundings }: ProjectContext, { brief, host }: OpenTask): void {
  const { id, sequence, step } = brief;
  if (!host) return;
  hostOf({ ...surroundings.project, host })
    .insist('stopStep', { id, sequence, step }, `Stop ${id}`)
    .catch(() => undefined);
}
