import {
  allHandlersFinished,
  condition,
  continueAsNew,
  proxySinks,
  sleep,
} from '@temporalio/workflow';
import type { SyncResult } from '../../domain/engine/merge.js';
import { capsOf } from '../../domain/engine/budget/budget.js';
import {
  allot,
  isStarvedByTester,
  recordOf,
  vacancies,
} from '../../domain/engine/project/allot.js';
import {
  isBusy,
  isWorking,
  markPipelineDue,
  type OpenTask,
} from '../../domain/engine/project/project.js';
import { isHistoryLong } from '../shared/history-length.js';
import type { ProjectInput, ProjectSinks } from '../shared/messages.js';
import { showProject } from '../shared/visibility.js';
import { adoptTask, feedQueue, openTask, reconcile, sendGrant } from './children.js';
import { ProjectContext } from './context.js';
import { handleCommands, handleSignals } from './handlers.js';
import { evictStranded, stopAway, watchHosts } from './hosts.js';
import { evaluateIfDue } from './pipeline.js';
import { updatePollers } from './pollers.js';

const { projection } = proxySinks<ProjectSinks>();

const RECONCILE_EVERY = '15 seconds';
const RECONCILE_AT_REST = '5 minutes';

/** Decides which task may do what, and when. It holds only the tasks that are under way. */
export async function projectWorkflow(input: ProjectInput): Promise<never> {
  const context = new ProjectContext(input);
  const syncAnswers = new Map<string, SyncResult>();
  handleCommands(context, syncAnswers);
  // Signals wait in the SDK's buffer until the state that they change is there.
  const adopted = context.isLoaded ? [] : await load(context, input);
  handleSignals(context, syncAnswers);
  await Promise.all(adopted.map((task) => adoptTask(context, task)));
  context.isLoaded = true;

  await Promise.race([schedule(context), publish(context), tick(context), watchHosts(context)]);
  return continueAsNew<typeof projectWorkflow>({ ...input, state: context.state });
}

/** A first run takes over whatever the ledger holds, so a lost server loses no task. */
async function load(context: ProjectContext, { goesOn }: ProjectInput): Promise<OpenTask[]> {
  const stored = await context.activities.retrying('Read the board').loadProject({ goesOn });
  context.state = { ...context.state, ...stored, now: Date.now() };
  const { mode, run, damageHold } = context.state;
  // Whether the base is sound was known only to the workflow that failed.
  if (mode === 'running' && run && !damageHold)
    context.requestSync({ ...run, adopt: 'never' }, true);
  return [...stored.tasks];
}

/** Returns when it is time, and safe, to continue as new. */
async function schedule(context: ProjectContext): Promise<void> {
  const stopped = new Set<string>();
  const mayEnd = (): boolean => isHistoryLong() && allHandlersFinished();
  let seen = 0;
  for (;;) {
    await condition(() => context.revision > seen || mayEnd());
    if (mayEnd()) {
      // A write that outlived this run could land on top of the next run's.
      await condition(() => context.published >= context.revision);
      if (mayEnd()) return;
    }
    seen = context.revision;

    if (context.mustReconcile) {
      context.mustReconcile = false;
      await reconcile(context, context.state.tasks);
    }
    if (context.state.pipeline?.isDue) await evaluateIfDue(context);
    await Promise.all([
      grant(context),
      feedQueue(context),
      stopSteps(context, stopped),
      takeReadyTasks(context),
      ...(context.hasPollers ? [updatePollers(context)] : []),
      ...(context.state.hosts ? [evictStranded(context)] : []),
    ]);
  }
}

async function grant(context: ProjectContext): Promise<void> {
  const deliveries = allot(context.state).map(async ({ task, ...grant }) => {
    Object.assign(task, { ...grant, granted: task.summary.step });
    context.changed();
    await sendGrant(context, task);
  });
  await Promise.all(deliveries);
}

async function stopSteps(context: ProjectContext, stopped: Set<string>): Promise<void> {
  const { state, activities } = context;
  const isStopped = state.mode === 'stopped';
  const steps = state.tasks.flatMap((task) => {
    const { step, tester } = task.summary;
    const stopsTester = task.tester && (isStopped || isStarvedByTester(state, task));
    return [
      ...(isStopped && isWorking(task) ? [{ task, step }] : []),
      ...(tester && stopsTester ? [{ task, step: tester.step }] : []),
    ];
  });
  const stops = steps.map(async ({ task, step }) => {
    const { id, sequence } = task.summary;
    if (stopped.has(`${sequence}/${step}`)) return;
    stopped.add(`${sequence}/${step}`);
    if (task.host) return stopAway(context, task);
    await activities.retrying(`Stop ${id}`).stopStep({ id, sequence, step });
  });
  await Promise.all(stops);
}

async function takeReadyTasks(context: ProjectContext): Promise<void> {
  const { state, activities } = context;
  const limit = vacancies(state);
  if (!state.mayHaveReady || !limit) return;

  // News that arrives during the search calls for another, and until then nothing is settled.
  state.mayHaveReady = false;
  context.isSearching = true;
  const except = state.tasks.filter(({ ready }) => ready).map(({ summary }) => summary.id);
  const { summaries, more } = await activities.locally('Find ready tasks', (it) =>
    it.pickReady({ limit, except, fixesOnly: Boolean(state.baseHold) }),
  );
  await Promise.all(
    summaries.map(async (summary) => ((await openTask(context, summary)).ready = true)),
  );
  state.mayHaveReady ||= more;
  context.isSearching = false;
  context.changed();
}

/** Writes the latest state, one write at a time, so that a burst of changes costs one write. */
async function publish(context: ProjectContext): Promise<never> {
  for (;;) {
    await condition(() => context.revision > context.published);
    const { state, revision, flush } = context;
    context.flush = 'when-due';
    const { settled, isFollowing } = context.record();
    if (
      settled &&
      !state.queueHold &&
      !isFollowing &&
      state.mode === 'running' &&
      state.run?.untilSettled
    ) {
      state.mode = 'idle';
      // The intake is told of that.
      if (state.intake) context.changed();
    }
    const record = { ...recordOf(state), settled };
    showProject(context.shared, record);
    // A sink adds nothing to the history. What somebody waits for must be written for certain.
    if (flush === 'when-due' && !settled) projection.soon(record);
    else await context.activities.retrying('Write the board').recordProject({ record, flush });
    context.published = revision;
  }
}

/** The project's one timer. It runs only while there is work that could be lost track of. */
async function tick(context: ProjectContext): Promise<never> {
  const isActive = (): boolean => !recordOf(context.state).settled;
  const isWaiting = (): boolean => {
    const record = recordOf(context.state);
    // A day's budget starts afresh at midnight.
    const { mode, limits, holds } = record;
    const awaitsMidnight =
      mode === 'running' &&
      capsOf(limits.budget, ['day']).length > 0 &&
      holds.some(({ kind }) => kind === 'budget');
    return isBusy(record) || awaitsMidnight;
  };
  for (;;) {
    await condition(isWaiting);
    if (isActive() || (await condition(isActive, RECONCILE_AT_REST))) await sleep(RECONCILE_EVERY);
    // A look makes the project active for a moment, which must not call for the next.
    do {
      context.mustReconcile = true;
      markPipelineDue(context.state);
      context.changed();
    } while (!(await condition(() => !isActive(), RECONCILE_EVERY)));
  }
}
