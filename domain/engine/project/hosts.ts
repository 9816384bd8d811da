import { isWorking, type TaskSummary, type OpenTask, type ProjectState } from './project.js';
import { isOrchestrationId } from '../task/orchestration.js';
import { needsGrant } from '../task/step.js';

/** What a machine that has joined the project says of itself, again and again. */
export interface Offer {
  name: string;
  slots: number;
  providers: string[];
  hasSandbox: boolean;
  /** Why it has none, with the fix. */
  sandboxLack?: string;
  build: string;
  /** How long it may be silent before its tasks go on elsewhere. */
  lostAfterMs: number;
  /** An activity of its own that keeps failing. */
  trouble?: string;
}

export interface JoinedHost extends Offer {
  /** Why it can take no work. */
  unfit?: string;
  /** Counted in the project's own looks, so that an outage of the server or the home loses no host. */
  silentMs: number;
}

/** The project's answer to an offer. */
export interface Welcome {
  unfit?: string;
  /** The sequence numbers of the tasks that are still this host's. */
  tasks: number[];
}

export const OFFERS_BEFORE_LOSS = 4;
const MOST_LOST_HOSTS = 10;

export const isLost = (host: JoinedHost): boolean => host.silentMs > host.lostAfterMs;

export const isSilent = (host: JoinedHost): boolean => host.silentMs > host.lostAfterMs / 2;

const openHosts = ({ hosts = [] }: ProjectState): JoinedHost[] =>
  hosts.filter((host) => !host.unfit && !isSilent(host));

export const slotsAway = (state: ProjectState): number =>
  openHosts(state).reduce((sum, { slots }) => sum + slots, 0);

/** Undefined at home. */
export const hostNameOf = (task: OpenTask): string | undefined =>
  task.slot === undefined ? task.summary.host : task.host;

/** An orchestration reads the whole ledger, and a pull request needs the forge's token. */
const isFreeToMove = ({ id, isForPull, unclaimed, isAdrift }: TaskSummary): boolean =>
  !isForPull && !isOrchestrationId(id) && (unclaimed || Boolean(isAdrift));

/** Whether it must leave its host. One that has only become unfit may finish the step under way. */
export function isStranded({ hosts }: ProjectState, task: OpenTask): boolean {
  const name = hostNameOf(task);
  if (name === undefined) return false;
  const host = hosts?.find((one) => one.name === name);
  if (!host || isLost(host) || task.evicted === task.summary.step) return true;
  return Boolean(host.unfit) && needsGrant(task.summary.next) && !isWorking(task);
}

export const awaitsSilentHost = ({ hosts = [] }: ProjectState, task: OpenTask): boolean =>
  hosts.some((host) => host.name === hostNameOf(task) && isSilent(host));

/** Hands out the slots that `holders` leave, each time on the host with the most to spare. */
export function slotFinder(
  state: ProjectState,
  holders: OpenTask[],
): (task: OpenTask) => { host?: string } | undefined {
  const spare = new Map<string | undefined, number>([[undefined, state.limits.maxAgents]]);
  for (const { name, slots } of openHosts(state)) spare.set(name, slots);
  const spareOn = (host?: string): number => spare.get(host) ?? 0;
  for (const { host } of holders) spare.set(host, spareOn(host) - 1);
  spare.set(undefined, spareOn() - state.tasks.filter(({ tester }) => tester).length);
  return ({ summary }) => {
    const choices = !summary.host && isFreeToMove(summary) ? [...spare.keys()] : [summary.host];
    const host = choices.reduce((best, one) => (spareOn(one) > spareOn(best) ? one : best));
    if (spareOn(host) <= 0) return undefined;
    spare.set(host, spareOn(host) - 1);
    return host === undefined ? {} : { host };
  };
}

/** Answers whether anything is new but that the host lives. */
export function takeOffer(state: ProjectState, offer: Offer, unfit?: string): boolean {
  const hosts = state.hosts ?? [];
  const before = hosts.find(({ name }) => name === offer.name);
  const host = { ...offer, unfit, silentMs: 0 };
  const others = hosts.filter((one) => one !== before);
  const forgotten = others
    .filter(isLost)
    .sort((a, b) => a.silentMs - b.silentMs)
    .slice(MOST_LOST_HOSTS);
  state.hosts = [...others.filter((one) => !forgotten.includes(one)), host].sort((a, b) =>
    a.name < b.name ? -1 : 1,
  );
  if (!before || isSilent(before)) return true;
  return JSON.stringify({ ...before, silentMs: 0 }) !== JSON.stringify(host);
}

/** Answers whether a host has now fallen silent or been lost. */
export function passTime({ hosts = [] }: ProjectState, milliseconds: number): boolean {
  const standings = (): string => hosts.map((host) => [isSilent(host), isLost(host)]).join();
  const before = standings();
  for (const host of hosts) host.silentMs += milliseconds;
  return standings() !== before;
}
