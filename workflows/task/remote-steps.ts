import { CancellationScope, condition, isCancellation } from '@temporalio/workflow';
import type { ProjectAddress } from '../../domain/engine/names.js';
import type { Grant } from '../../domain/engine/project/project.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import { faultOf, activitiesOn, type ActivityProxies } from '../shared/activities.js';
import type { Eviction } from '../shared/messages.js';

type Work = (activities: ActivityProxies) => Promise<StepEvent>;

/** The machine on which one step of a task is done. */
interface StepRunner {
  perform: (work: Work) => Promise<StepEvent>;
  stop: () => Promise<void>;
}

interface Route {
  project: ProjectAddress;
  activities: ActivityProxies;
  inbox: { eviction?: Eviction };
}

/** The host that the task must give up in its present step. */
export const lostHostOf = ({ step }: Assignment, { inbox }: Route): string | undefined =>
  inbox.eviction?.step === step ? inbox.eviction.host : undefined;

/** Undefined if the host was lost first. What it does afterwards reaches nobody. */
async function unlessLost<T>(isLost: () => boolean, act: () => Promise<T>): Promise<T | undefined> {
  if (isLost()) return undefined;
  const scope = new CancellationScope();
  let isOver = false;
  const acting = scope.run(act).finally(() => (isOver = true));
  await Promise.race([acting, condition(() => isOver || isLost())]);
  if (isOver) return acting;
  scope.cancel();
  return acting.catch((error: unknown) => {
    if (!isCancellation(error)) throw error;
    return undefined;
  });
}

async function comeHome(task: Assignment, { activities }: Route, work: Work): Promise<StepEvent> {
  try {
    await activities.mayFail('Restore the last pushed work').bringHome(task);
  } catch (error) {
    return { type: 'faulted', reason: faultOf(error) };
  }
  return { ...(await work(activities)), stay: 'home' };
}

function remoteStepRunner(task: Assignment, name: string, route: Route, grant?: Grant): StepRunner {
  const { activities: home } = route;
  const there = activitiesOn({ ...route.project, host: name }, 'away');
  const isLost = (): boolean => lostHostOf(task, route) !== undefined;
  const address = { id: task.id, sequence: task.sequence, step: task.step };
  const since = task.away?.since ?? task.step;
  const trip = { task, since };

  async function visit(work: Work): Promise<StepEvent> {
    const out = await home.retrying(`Push for ${name}`).sendStep(trip);
    await there.retrying('Fetch the task').receiveStep({ ...trip, transfer: out });
    const event = await work(there);
    const back = await there.retrying('Push the work').returnStep({ ...trip, event });
    const pushed = await home.retrying('Fetch the work').collectStep({ ...trip, transfer: back });
    return { ...event, stay: { host: name, since, work: pushed.work } };
  }

  return {
    async perform(work) {
      const event = await unlessLost(isLost, () => visit(work));
      if (!event) return { type: 'host-lost', host: name, funds: grant?.funds };
      if (event.type !== 'retired') return event;
      // The hook after a merge runs in the person's own checkout.
      const atHome = await work(home);
      return atHome.type === 'retired' ? { ...event, stay: {} } : atHome;
    },
    stop: () => unlessLost(isLost, () => there.retrying('Stop for a command').stopStep(address)),
  };
}

/** A step that needs a grant goes to the host named in it, and any other to the worktree's. */
export function stepRunnerFor(task: Assignment, route: Route, grant?: Grant): StepRunner {
  const name = grant ? grant.host : task.away?.host;
  if (name) return remoteStepRunner(task, name, route, grant);
  const { activities } = route;
  const address = { id: task.id, sequence: task.sequence, step: task.step };
  return {
    perform: (work) => (task.away ? comeHome(task, route, work) : work(activities)),
    stop: () => activities.retrying('Stop for a command').stopStep(address),
  };
}
