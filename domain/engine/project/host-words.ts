import type { TaskStanding } from './waits.js';
import { isWorking, type OpenTask, type ProjectRecord } from './project.js';
import { needsGrant } from '../task/step.js';
import { count, headline } from '../text.js';
import { hostNameOf, isLost, isSilent, type JoinedHost } from './hosts.js';

interface HostRow {
  name: string;
  state: 'ready' | 'unfit' | 'silent' | 'lost';
  reason?: string;
  slots: number;
  providers: string[];
  tasks: string[];
}

function stateOf(host: JoinedHost): HostRow['state'] {
  if (isSilent(host)) return isLost(host) ? 'lost' : 'silent';
  return host.unfit ? 'unfit' : 'ready';
}

export const hostRows = (record?: ProjectRecord): HostRow[] | undefined =>
  record?.hosts?.map((host) => ({
    name: host.name,
    state: stateOf(host),
    reason: host.unfit ?? host.trouble,
    slots: host.slots,
    providers: host.providers,
    tasks: record.tasks.flatMap((task) => (hostNameOf(task) === host.name ? task.summary.id : [])),
  }));

export const hostLine = ({ name, state, reason, slots, providers }: HostRow): string =>
  `Host ${name} is ${state}: ${count(slots, 'slot')} for ${providers.join(', ')}.` +
  (reason ? ` ${headline(reason, 300)}` : '');

/** Why the task waits for its host, if it does. */
export function waitForHost(record: ProjectRecord, task: OpenTask): TaskStanding | undefined {
  const { next: step } = task.summary;
  const host = record.hosts?.find(({ name }) => name === hostNameOf(task));
  if (!host || step === 'merge' || step === 'back-off') return undefined;
  const waiting = (why: string, next: string): TaskStanding => ({
    state: 'waiting',
    reason: `its host ${why}`,
    next,
  });
  if (isSilent(host)) {
    const patience = `${Math.ceil(host.lostAfterMs / 1000)} s`;
    return waiting('does not answer', `start its worker, or the task moves on after ${patience}`);
  }
  if (host.trouble && (isWorking(task) || !needsGrant(step))) {
    const next = 'mend that, or end its worker for the task to move on';
    return waiting(`keeps failing: ${headline(host.trouble, 200)}`, next);
  }
  const holders = record.tasks.filter((one) => one.slot && one.host === host.name);
  if (!needsGrant(step) || task.slot || holders.length < host.slots) return undefined;
  return waiting('has its worktree, and no slot free', 'start its worker with more --slots');
}
