import type { Funds } from '../budget/reserve.js';
import type { QueueMode } from '../merge.js';
import type { TesterGrant } from '../task/early-tester.js';
import { isPaid, needsGrant } from '../task/step.js';
import { addFinished, fundsFor, fundsUnderWay, holdsOnRuns } from './account.js';
import { awaitsSilentHost, isStranded, slotFinder, slotsAway } from './hosts.js';
import { intakeOrderOf, pullOrderOf, restsOn } from './pollers.js';
import {
  type ExtraSlot,
  isWorking,
  markPipelineDue,
  type OpenTask,
  type ProjectRecord,
  type ProjectState,
  type TaskSummary,
} from './project.js';

export function queueModeOf({
  mode,
  baseHold,
  damageHold,
  sync,
  pipeline,
}: ProjectState): QueueMode {
  if (mode === 'stopped') return 'stopped';
  if (mode !== 'running' || damageHold || sync || pipeline?.parks) return 'closed';
  if (!baseHold) return 'open';
  return baseHold.isFixable ? 'fixes-only' : 'closed';
}

const isOpen = (state: ProjectState): boolean =>
  ['open', 'fixes-only'].includes(queueModeOf(state));

const mayGoOn = (state: ProjectState, { summary }: OpenTask): boolean =>
  isOpen(state) && (!state.baseHold || Boolean(summary.fixesBase));

export const pullOrderFor = (state: ProjectState, task: OpenTask): ReturnType<typeof pullOrderOf> =>
  pullOrderOf(task, mayGoOn(state, task) && !task.isOrdered);

export const intakeOrderFor = (state: ProjectState): ReturnType<typeof intakeOrderOf> =>
  state.intake &&
  intakeOrderOf(state, {
    isOpen: state.mode === 'running',
    mayTake: queueModeOf(state) === 'open' && !holdsOnRuns(state).length,
  });

/** A task that a failing base holds keeps its slot's number, but must not crowd out the fix. */
const contenders = (state: ProjectState): OpenTask[] =>
  state.tasks.filter((task) => mayGoOn(state, task) || isWorking(task));

const awaitsTester = ({ summary }: OpenTask): boolean =>
  summary.next === 'tester' && Boolean(summary.tester);

const wantsGrant = (task: OpenTask): boolean =>
  needsGrant(task.summary.next) &&
  !isWorking(task) &&
  !task.isOrdered &&
  !awaitsTester(task) &&
  (task.ready || !task.summary.unclaimed);

const idleExtraSlots = ({ pipeline, tasks }: ProjectState): ExtraSlot[] =>
  (pipeline?.extraSlots ?? []).filter(({ id }) => !tasks.some(({ extraSlot }) => extraSlot === id));

interface Allotment {
  task: OpenTask;
  slot: number;
  extraSlot?: string;
  funds?: Funds;
  host?: string;
  tester?: TesterGrant;
}

/** The tasks that may start their next step now, each with its slot and what is reserved for it. */
export function allot(state: ProjectState): Allotment[] {
  if (!isOpen(state)) return [];
  const holders = contenders(state).filter(
    ({ slot, extraSlot }) => slot !== undefined && !extraSlot,
  );
  const findSlot = slotFinder(state, holders);
  let extraSlots = idleExtraSlots(state);
  const runs = state.tasks.filter((task) => isWorking(task) && isPaid(task.summary.next));
  const reserved = fundsUnderWay(state);
  const isHeld = holdsOnRuns(state).length > 0;
  const taken = new Set(state.tasks.flatMap(({ slot, tester }) => [slot, tester?.slot]));
  const takeSlot = (): number => {
    let slot = 1;
    while (taken.has(slot)) slot += 1;
    taken.add(slot);
    return slot;
  };
  const waiting = contenders(state)
    .filter((task) => wantsGrant(task) && !isStranded(state, task))
    .filter(({ summary }) => !isHeld || (!isPaid(summary.next) && summary.next !== 'claim'))
    .sort(
      ({ summary: a }, { summary: b }) =>
        a.priority - b.priority || Number(a.unclaimed) - Number(b.unclaimed),
    );
  const allotted = waiting.flatMap((task): Allotment | [] => {
    const { role, next } = task.summary;
    const peers = runs.filter(({ summary }) => summary.role?.name === role?.name);
    if (isPaid(next) && peers.length >= (role?.most ?? Infinity)) return [];
    const funds = isPaid(next) ? fundsFor(state, next, reserved) : undefined;
    if (isPaid(next) && !funds) return [];
    const offered = (task.host ?? task.summary.host) ? [] : extraSlots;
    const extraSlot = task.extraSlot ?? offered.find((idle) => idle.role === role?.name)?.id;
    const where = task.slot === undefined && !extraSlot ? findSlot(task) : {};
    if (!where) return [];
    extraSlots = extraSlots.filter(({ id }) => id !== extraSlot);
    if (funds) {
      runs.push(task);
      reserved.push(funds);
    }
    return { task, slot: task.slot ?? takeSlot(), extraSlot, funds, ...where };
  });

  // A tester starts early only with what nobody else wants, and leaves room for the reviews.
  let spare = allotted.length === waiting.length ? vacancies(state) : 0;
  for (const one of allotted) {
    const { summary, tester } = one.task;
    if (!summary.tester || tester || !one.funds || !spare) continue;
    const funds = fundsFor(state, 'doer', [...reserved, one.funds]);
    if (!funds || !findSlot(one.task)) continue;
    one.tester = { slot: takeSlot(), funds };
    reserved.push(funds);
    spare -= 1;
  }
  return allotted;
}

/** Whether its early tester has reserved what its doer needs to go on. */
export function isStarvedByTester(state: ProjectState, task: OpenTask): boolean {
  if (!task.tester || task.summary.next !== 'doer' || !wantsGrant(task)) return false;
  const reserved = fundsUnderWay(state);
  const others = reserved.filter((funds) => funds !== task.tester?.funds);
  return !fundsFor(state, 'doer', reserved) && Boolean(fundsFor(state, 'doer', others));
}

/** How many more tasks to take from the board. */
export function vacancies(state: ProjectState): number {
  if (!isOpen(state) || holdsOnRuns(state).length) return 0;
  const maxAgents =
    state.limits.maxAgents + (state.pipeline?.extraSlots.length ?? 0) + slotsAway(state);
  // One agent means one task at a time, so that each starts from the last one's merged work.
  const isSerial = maxAgents === 1 && !state.queueHold;
  const isStarting = ({ summary, ready }: OpenTask): boolean => ready && summary.step === 0;
  const occupied = contenders(state).filter(
    (task) =>
      task.slot !== undefined ||
      isStarting(task) ||
      wantsGrant(task) ||
      (isSerial && task.summary.next === 'merge'),
  );
  const testers = state.tasks.filter(({ tester }) => tester);
  return Math.max(0, maxAgents - occupied.length - testers.length);
}

/** Takes a task's report. An old or repeated one changes nothing. */
export function takeSummary(state: ProjectState, summary: TaskSummary): void {
  const task = state.tasks.find((open) => open.summary.sequence === summary.sequence);
  if (!task || summary.step < task.summary.step) return;
  // An early tester's end is reported within a step.
  if (summary.step === task.summary.step && summary.tester && !task.summary.tester) return;
  if (summary.tester ?? task.tester)
    task.tester = summary.tester && (summary.tester.grant ?? task.tester);
  if (summary.damage && summary.damage.step !== task.summary.damage?.step) {
    // One acceptance covers them all, so a person must be shown them all.
    const reasons = new Set([
      ...(state.damageHold?.reason.split('\n') ?? []),
      summary.damage.reason,
    ]);
    state.damageHold = {
      kind: 'damage',
      reason: [...reasons].join('\n'),
      next: 'undo what you do not want, then liza resume --accept',
    };
  }
  if (summary.loggedOut && summary.loggedOut.step !== task.summary.loggedOut?.step) {
    state.loginHold ??= {
      kind: 'login',
      reason: summary.loggedOut.reason,
      next: 'log in, then liza resume',
    };
  }
  // The fix has landed on a green tree.
  if (summary.fixesBase && summary.merged && !task.summary.merged && state.baseHold?.isFixable) {
    state.baseHold = undefined;
  }
  const { next } = summary;
  const keepsSlot = needsGrant(next) || next === 'commit' || next === 'back-off';
  const changesRole = summary.role?.name !== task.summary.role?.name;
  if (!keepsSlot || (task.extraSlot && changesRole && !summary.tester)) {
    Object.assign(task, { slot: undefined, extraSlot: undefined });
  }
  if (
    task.host &&
    (task.slot === undefined || (summary.isAdrift && summary.step > task.summary.step))
  ) {
    Object.assign(task, { slot: undefined, host: undefined });
  }
  if (summary.unclaimed && summary.edits !== task.summary.edits)
    Object.assign(task, { ready: false, slot: undefined, extraSlot: undefined, host: undefined });
  if (task.knowsEviction) task.knowsEviction = undefined;
  if (summary.finished || summary.news !== task.summary.news) markPipelineDue(state);
  if (summary.unclaimed || summary.finished || !next || next === 'retire')
    state.mayHaveReady = true;
  task.summary = summary;
  task.queued = false;
  if (task.pull) task.pull.told = undefined;
  if (summary.finished) {
    state.tasks = state.tasks.filter((open) => open !== task);
    addFinished(state, summary.spending);
    if (task.pull) (state.endedPulls ??= []).push(summary.id);
  }
}

/** That run will end without a person's word, and give back what it has not used. */
const awaitsCommandsRun = (state: ProjectState, task: OpenTask): boolean =>
  Boolean(state.commandSpend?.reserved.length) &&
  isPaid(task.summary.next) &&
  wantsGrant(task) &&
  mayGoOn(state, task) &&
  !holdsOnRuns(state).length;

function isSettled(state: ProjectState): boolean {
  const isActive = (task: OpenTask): boolean => {
    const { next, merge } = task.summary;
    if (task.tester) return true;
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
  if (state.pipeline?.isDue || state.pipeline?.isBusy) return false;
  if (state.intake && !restsOn(state.intake, intakeOrderFor(state))) return false;
  return !state.sync && !mayTakeMore && !state.tasks.some(isActive) && !allot(state).length;
}

const isFollowing = (state: ProjectState): boolean =>
  state.mode === 'running' &&
  (Boolean(state.intake?.isPolling) ||
    state.tasks.some((task) => task.summary.next === 'deliver' && mayGoOn(state, task)));

export const recordOf = (state: ProjectState): ProjectRecord => ({
  ...state,
  settled: isSettled(state),
  isFollowing: isFollowing(state) || undefined,
  holds: [
    state.damageHold,
    state.baseHold,
    state.queueHold,
    ...holdsOnRuns(state),
    state.pipeline?.hold,
  ].flatMap((hold) => hold ?? []),
});
