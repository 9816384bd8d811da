import type { Limits } from '../limits.js';
import type { Hold, SyncOptions, SyncRequest } from '../merge.js';
import { nextStep, type StepAddress, type StepKind } from '../task/step.js';
import { isFinished, isUnclaimed, usageOf, type Task } from '../task/task.js';

/** All that the project knows of a task. */
export interface Brief extends StepAddress {
  next?: StepKind;
  priority: number;
  unclaimed: boolean;
  finished: boolean;
  merged: boolean;
  fixesBase?: boolean;
  costUsd: number;
  merge?: { commit: string; withdrawn: boolean };
  damage?: Task['damage'];
}

export const briefOf = (task: Task, withdrawn = false): Brief => ({
  id: task.id,
  sequence: task.sequence,
  step: task.step,
  next: nextStep(task),
  priority: task.priority,
  unclaimed: isUnclaimed(task),
  finished: isFinished(task),
  merged: task.phase.name === 'merged',
  fixesBase: task.fixesBase,
  costUsd: usageOf(task).costUsd,
  merge: task.phase.name === 'approved' ? { commit: task.phase.commit, withdrawn } : undefined,
  damage: task.damage,
});

/** Leave to perform one step. */
export interface Grant {
  step: number;
  slot: number;
  limits: Limits;
}

/** A task whose workflow has been started and has not finished. */
export interface OpenTask {
  brief: Brief;
  /** Whether its dependencies are met. */
  ready: boolean;
  /** From 1. A task keeps its slot from its claim until it is approved or blocked. */
  slot?: number;
  /** The step that it was last given leave for. */
  granted?: number;
  /** Whether the merge queue has its request as it now stands. */
  queued?: boolean;
}

export type Mode = 'idle' | 'running' | 'paused' | 'stopped';

export interface ProjectState {
  mode: Mode;
  modeReason?: string;
  /** How it was last started. Absent before the first start. */
  run?: { untilSettled: boolean } & Omit<SyncOptions, 'adopt'>;
  limits: Limits;
  tasks: OpenTask[];
  finishedCostUsd: number;
  /** Whether the board may hold ready tasks that are not in `tasks`. */
  mayHaveReady: boolean;
  /** No step starts while a sync is under way. The failure of a `vital` one holds the project. */
  sync?: { request: SyncRequest; vital: boolean; queued: boolean };
  baseHold?: Hold;
  damageHold?: Hold;
  /** Stops merges only. The queue lifts it by itself once the cause is gone. */
  queueHold?: Hold;
}

/** The project as it is stored for commands to read. */
export interface ProjectRecord extends ProjectState {
  /** Nothing more will happen unless a person acts. */
  settled: boolean;
  holds: Hold[];
}

export const newProject = (limits: Limits): ProjectState => ({
  mode: 'idle',
  limits,
  tasks: [],
  finishedCostUsd: 0,
  mayHaveReady: true,
});

export const isWorking = ({ brief, granted }: OpenTask): boolean => granted === brief.step;

/** Whether anything can still happen without a person. The queue lifts its own holds. */
export const isBusy = (record: ProjectRecord | undefined): boolean =>
  Boolean(record && (!record.settled || record.queueHold));
