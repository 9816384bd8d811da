import type { CommandSpend } from '../../budget/command-runs.js';
import type { Limits } from '../budget/limits.js';
import type { Funds } from '../budget/reserve.js';
import { NO_SPENDING, spendingOf, type Spending } from '../budget/spend.js';
import type { Hold, SyncOptions, SyncRequest } from '../merge.js';
import type { EarlyTester, TesterGrant } from '../task/early-tester.js';
import { nextStep, type StepAddress, type StepKind } from '../task/step.js';
import { isFinished, awaitsStart, type Task } from '../task/task.js';
import type { JoinedHost } from './hosts.js';
import type { IntakePoller, Poller } from './pollers.js';

/** All that the project knows of a task. */
export interface TaskSummary extends StepAddress {
  next?: StepKind;
  priority: number;
  unclaimed: boolean;
  finished: boolean;
  merged: boolean;
  fixesBase?: boolean;
  isForPull?: boolean;
  spending: Spending;
  loggedOut?: Task['loggedOut'];
  merge?: { commit: string; withdrawn: boolean };
  damage?: Task['damage'];
  /** The role whose turn it is, and the most tasks that it may work on at once. */
  role?: { name: string; most?: number };
  /** Rises whenever something happens that the pipeline may have to act on. */
  news?: number;
  /** How often it has been edited, which may have given it more to wait for. */
  edits?: number;
  /** The host that has its worktree, if that is not the home. */
  host?: string;
  /** It has left a host, and has a worktree on none. */
  isAdrift?: boolean;
  tester?: Pick<EarlyTester, 'step' | 'grant'>;
}

const NEWS = /^(rejected|blocked|unblocked|budget_raised|forked|\w+_failed)$/;

function newsOf({ history, reports = [], obeyed = [], specHash }: Task): number {
  // An approval is the last moment at which a changed spec can stop the merge.
  const isNews = (event: string): boolean =>
    NEWS.test(event) || (Boolean(specHash) && event.startsWith('approved'));
  return history.filter(({ event }) => isNews(event)).length + reports.length + obeyed.length;
}

function roleOf({ phase, pair }: Task): TaskSummary['role'] {
  const isReview = phase.name === 'reviewing' || phase.name === 'partially-approved';
  const { name, maxInstances } = isReview ? pair.reviewer : pair.doer;
  return { name, most: maxInstances };
}

export const summarizeTask = (task: Task, withdrawn = false): TaskSummary => ({
  id: task.id,
  sequence: task.sequence,
  step: task.step,
  next: nextStep(task),
  priority: task.priority,
  unclaimed: awaitsStart(task),
  finished: isFinished(task),
  merged: task.phase.name === 'merged',
  fixesBase: task.fixesBase,
  isForPull: task.delivery && true,
  spending: spendingOf(task.runs),
  loggedOut: task.loggedOut,
  merge: task.phase.name === 'approved' ? { commit: task.phase.commit, withdrawn } : undefined,
  damage: task.damage,
  role: roleOf(task),
  news: newsOf(task),
  edits: task.history.filter(({ event }) => event === 'edited').length || undefined,
  ...(task.earlyTester && {
    tester: { step: task.earlyTester.step, grant: task.earlyTester.grant },
  }),
  ...(task.away && (task.away.host ? { host: task.away.host } : { isAdrift: true })),
});

/** Permission to perform one step. */
export interface Grant {
  step: number;
  slot: number;
  limits: Limits;
  extraSlot?: string;
  funds?: Funds;
  /** Absent for the home. */
  host?: string;
  tester?: TesterGrant;
}

/** A slot beyond `max_agents` for one role, which a running `liza agent` offers. */
export interface ExtraSlot {
  id: string;
  role: string;
}

/** What the project knows of the pipeline. */
export interface PipelineStatus {
  /** There is news that no evaluation has seen. */
  isDue: boolean;
  /** An evaluation, an order or a transition is under way. */
  isBusy: boolean;
  hold?: Hold;
  /** Whether the hold stops agents and merges. */
  parks: boolean;
  extraSlots: ExtraSlot[];
  sprint?: number;
}

/** A task whose workflow has been started and has not finished. */
export interface OpenTask {
  summary: TaskSummary;
  /** Whether its dependencies are met. */
  ready: boolean;
  /** From 1. A task keeps its slot from its claim until it is approved or blocked. */
  slot?: number;
  /** The last step that it was granted. */
  granted?: number;
  /** What is reserved for that step, if it is paid for. */
  funds?: Funds;
  /** What its early tester has, until the task reports that run's cost. */
  tester?: TesterGrant;
  /** Whether the merge queue has its request as it now stands. */
  queued?: boolean;
  /** The extra slot that it has. */
  extraSlot?: string;
  /** An order is on its way to it, so it is given nothing new. */
  isOrdered?: boolean;
  pull?: Poller;
  /** The host whose slot it has, if that is not the home. */
  host?: string;
  /** The step in which it must give its host up, and whether it has been told since its report. */
  evicted?: number;
  knowsEviction?: boolean;
}

export type Mode = 'idle' | 'running' | 'paused' | 'stopped';

export interface ProjectState {
  mode: Mode;
  modeReason?: string;
  /** How it was last started. Absent before the first start. */
  run?: { untilSettled: boolean; until?: string } & Omit<SyncOptions, 'adopt'>;
  limits: Limits;
  tasks: OpenTask[];
  /** What the tasks that are not in `tasks` were charged. */
  finished: Spending;
  /** Absent until a command has made a paid run itself. */
  commandSpend?: CommandSpend;
  /** The time of the latest change, in milliseconds since 1970. */
  now?: number;
  /** Whether the board may hold ready tasks that are not in `tasks`. */
  mayHaveReady: boolean;
  /** No step starts while a sync is under way. The failure of a `vital` one holds the project. */
  sync?: { request: SyncRequest; vital: boolean; queued: boolean };
  baseHold?: Hold;
  damageHold?: Hold;
  loginHold?: Hold;
  /** Stops merges only. The queue lifts it by itself once the cause is gone. */
  queueHold?: Hold;
  /** Absent until the project is first started, or given a command for its pipeline. */
  pipeline?: PipelineStatus;
  /** Absent until a run has taken tickets. */
  intake?: IntakePoller;
  /** Tasks that have finished, and whose pull requests' workflows have yet to be told. */
  endedPulls?: string[];
  /** Absent until another machine has joined. */
  hosts?: JoinedHost[];
}

/** The project as it is stored for commands to read. */
export interface ProjectRecord extends ProjectState {
  /** Nothing more will happen unless a person acts. */
  settled: boolean;
  /** Tickets or pull requests are being watched, through which a person may act from afar. */
  isFollowing?: boolean;
  /** Why the files in `.liza/` are behind. */
  exportFault?: string;
  holds: Hold[];
}

export const newProject = (limits: Limits): ProjectState => ({
  mode: 'idle',
  limits,
  tasks: [],
  finished: NO_SPENDING,
  mayHaveReady: true,
});

/** Has the pipeline evaluated before anything more is started. */
export function markPipelineDue({ pipeline }: ProjectState): void {
  if (pipeline) pipeline.isDue = true;
}

export const isWorking = ({ summary, granted }: OpenTask): boolean => granted === summary.step;

/** Whether anything can still happen without a person. The queue lifts its own holds. */
export const isBusy = (record: ProjectRecord | undefined): boolean =>
  Boolean(record && (!record.settled || record.queueHold || record.isFollowing));
