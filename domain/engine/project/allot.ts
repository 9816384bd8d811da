import type { Funds } from '../budget/reserve.js';
import { awaitsSilentHost, isStranded, slotFinder, slotsAway } from './hosts.js';
import type { Gate } from '../merge.js';
import { isPaid, needsGrant } from '../task/step.js';
import { addFinished, fundsFor, fundsUnderWay, holdsOnRuns } from './account.js';
import { intakeOrderOf, pullOrderOf, restsOn } from './pollers.js';
import { callForSurvey, isWorking, type Brief, type OpenTask } from './project.js';
import type { Guest, ProjectRecord, ProjectState } from './project.js';

export function gateOf({ mode, baseHold, damageHold, sync, steering }: ProjectState): Gate {
  if (mode === 'stopped') return 'stopped';
  if (mode !== 'running' || damageHold || sync || steering?.parks) return 'closed';
  if (!baseHold) return 'open';
  return baseHold.isFixable ? 'fixes-only' : 'closed';
}

const isOpen = (state: ProjectState): boolean => ['open', 'fixes-only'].includes(gateOf(state));

const mayGoOn = (state: ProjectState, { brief }: OpenTask): boolean =>
  isOpen(state) && (!state.baseHold || Boolean(brief.fixesBase));

export const pullOrderFor = (state: ProjectState, task: OpenTask): ReturnType<typeof pullOrderOf> =>
  pullOrderOf(task, mayGoOn(state, task) && !task.isOrdered);

export const intakeOrderFor = (state: ProjectState): ReturnType<typeof intakeOrderOf> =>
  state.intake &&
  intakeOrderOf(state, {
    isOpen: state.mode === 'running',
    mayTake: gateOf(state) === 'open' && !holdsOnRuns(state).length,
  });

/** A task that a failing base holds keeps its slot's number, but must not crowd out the fix. */
const contenders = (state: ProjectState): OpenTask[] =>
  state.tasks.filter((task) => mayGoOn(state, task) || isWorking(task));

const wantsGrant = (task: OpenTask): boolean =>
  needsGrant(task.brief.next) &&
  !isWorking(task) &&
  !task.isOrdered &&
  (task.ready || !task.brief.unclaimed);

const idleGuests = ({ steering, tasks }: ProjectState): Guest[] =>
  (steering?.guests ?? []).filter(({ id }) => !tasks.some(({ guest }) => guest === id));

type Allotment = { task: OpenTask; slot: number; guest?: string; funds?: Funds; host?: string };

/** The tasks that may start their next step now, each with its slot and what is reserved for it. */
export function allot(state: ProjectState): Allotment[] {
  if (!isOpen(state)) return [];
  const holders = contenders(state).filter(({ slot, guest }) => slot !== undefined && !guest);
  const findSlot = slotFinder(state, holders);
  let guests = idleGuests(state);
  const runs = state.tasks.filter((task) => isWorking(task) && isPaid(task.brief.next));
  const reserved = fundsUnderWay(state);
  const isHeld = holdsOnRuns(state).length > 0;
  const taken = new Set(state.tasks.flatMap(({ slot }) => slot ?? []));
  const waiting = contenders(state)
    .filter((task) => wantsGrant(task) && !isStranded(state, task))
    .filter(({ brief }) => !isHeld || (!isPaid(brief.next) && brief.next !== 'claim'))
    .sort(
      ({ brief: a }, { brief: b }) =>
        a.priority - b.priority || Number(a.unclaimed) - Number(b.unclaimed),
    );
  return waiting.flatMap((task) => {
    const { role, next } = task.brief;
    const peers = runs.filter(({ brief }) => brief.role?.name === role?.name);
    if (isPaid(next) && peers.length >= (role?.most ?? Infinity)) return [];
    const funds = isPaid(next) ? fundsFor(state, next, reserved) : undefined;
    if (isPaid(next) && !funds) return [];
    const offered = (task.host ?? task.brief.host) ? [] : guests;
    const guest = task.guest ?? offered.find((idle) => idle.role === role?.name)?.id;
    const where = task.slot === undefined && !guest ? findSlot(task) : {};
    if (!where) return [];
    guests = guests.filter(({ id }) => id !== guest);
    if (funds) {
      runs.push(task);
      reserved.push(funds);
    }
    let slot = task.slot ?? 1;
    while (task.slot === undefined && taken.has(slot)) slot += 1;
    taken.add(slot);
    return { task, slot, guest, funds, ...where };
  });
}

/** How many more tasks to take from the board. */
export function vacancies(state: ProjectState): number {
  if (!isOpen(state) || holdsOnRuns(state).length) return 0;
  const maxAgents =
    state.limits.maxAgents + (state.steering?.guests.length ?? 0) + slotsAway(state);
  // One agent means one task at a time, so that each starts from the last one's merged work.
  const isSerial = maxAgents === 1 && !state.queueHold;
  const isStarting = ({ brief, ready }: OpenTask): boolean => ready && brief.step === 0;
  const occupied = contenders(state).filter(
    (task) =>
      task.slot !== undefined ||
      isStarting(task) ||
      wantsGrant(task) ||
      (isSerial && task.brief.next === 'merge'),
  );
  return Math.max(0, maxAgents - occupied.length);
}

/** Takes a task's report. An old or repeated one changes nothing. */
export function takeBrief(state: ProjectState, brief: Brief): void {
  const task = state.tasks.find((open) => open.brief.sequence === brief.sequence);
  if (!task || brief.step < task.brief.step) return;
  if (brief.damage && brief.damage.step !== task.brief.damage?.step) {
    // One acceptance covers them all, so a person must be shown them all.
    const reasons = new Set([...(state.damageHold?.reason.split('\n') ?? []), brief.damage.reason]);
    state.damageHold = {
      kind: 'damage',
      reason: [...reasons].join('\n'),
      next: 'undo what you do not want, then liza resume --accept',
    };
  }
  if (brief.loggedOut && brief.loggedOut.step !== task.brief.loggedOut?.step) {
    state.loginHold ??= {
      kind: 'login',
      reason: brief.loggedOut.reason,
      next: 'log in, then liza resume',
    };
  }
  // The fix has landed on a green tree.
  if (brief.fixesBase && brief.merged && !task.brief.merged && state.baseHold?.isFixable) {
    state.baseHold = undefined;
  }
  const { next } = brief;
  const keepsSlot = needsGrant(next) || next === 'commit' || next === 'back-off';
  if (!keepsSlot || (task.guest && brief.role?.name !== task.brief.role?.name)) {
    Object.assign(task, { slot: undefined, guest: undefined });
  }
  if (task.host && (task.slot === undefined || (brief.isAdrift && brief.step > task.brief.step))) {
    Object.assign(task, { slot: undefined, host: undefined });
  }
  if (task.knowsEviction) task.knowsEviction = undefined;
  if (brief.finished || brief.news !== task.brief.news) callForSurvey(state);
  if (brief.unclaimed || brief.finished || next === 'retire') state.mayHaveReady = true;
  task.brief = brief;
  task.queued = false;
  if (task.pull) task.pull.told = undefined;
  if (brief.finished) {
    state.tasks = state.tasks.filter((open) => open !== task);
    addFinished(state, brief);
    if (task.pull) (state.endedPulls ??= []).push(brief.id);
  }
}

/** That run will end without a person's word, and give back what it has not used. */
const awaitsCommandsRun = (state: ProjectState, task: OpenTask): boolean =>
  Boolean(state.commandSpend?.reserved.length) &&
  isPaid(task.brief.next) &&
  wantsGrant(task) &&
  mayGoOn(state, task) &&
  !holdsOnRuns(state).length;

function isSettled(state: ProjectState): boolean {
  const isActive = (task: OpenTask): boolean => {
    const { next, merge } = task.brief;
    if (next === 'merge') return merge?.withdrawn || (mayGoOn(state, task) && !state.queueHold);
    if (next === 'deliver') {
      const order = pullOrderFor(state, task);
      return order.wish !== 'wait' && !restsOn(task.pull, order);
    }
    if (next === 'back-off') return mayGoOn(state, task) && !holdsOnRuns(state).length;
    if (needsGrant(next) && isStranded(state, task)) return true;
    // Its host is silent, and will either answer or be lost.
    if (needsGrant(next) && mayGoOn(state, task) && awaitsSilentHost(state, task)) return true;
    if (awaitsCommandsRun(state, task)) return true;
    return isWorking(task) || next === 'commit' || next === 'retire';
  };
  const mayTakeMore = state.mayHaveReady && vacancies(state) > 0;
  if (state.steering?.isDue || state.steering?.isBusy) return false;
  if (state.intake && !restsOn(state.intake, intakeOrderFor(state))) return false;
  return !state.sync && !mayTakeMore && !state.tasks.some(isActive) && !allot(state).length;
}

const isFollowing = (state: ProjectState): boolean =>
  state.mode === 'running' &&
  (Boolean(state.intake?.isPolling) ||
    state.tasks.some((task) => task.brief.next === 'deliver' && mayGoOn(state, task)));

export const recordOf = (state: ProjectState): ProjectRecord => ({
  ...state,
  settled: isSettled(state),
  isFollowing: isFollowing(state) || undefined,
  holds: [
    state.damageHold,
    state.baseHold,
    state.queueHold,
    ...holdsOnRuns(state),
    state.steering?.hold,
  ].flatMap((hold) => hold ?? []),
});
