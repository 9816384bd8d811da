import type { Funds } from '../../domain/engine/budget/reserve.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import type { RepoContext } from '../project/repo-context.js';

export interface StepInput {
  task: Assignment;
  slot: number;
  extraSlot?: string;
  funds?: Funds;
}

/** Where some commands run, and under whose slot. */
export interface Site extends RepoContext {
  folder: string;
  slot: number;
  /** Aborted when the worker shuts down. That ends the waiting, never a job. */
  signal: AbortSignal;
}

export type Step = Site &
  StepInput & {
    /** The run is a measurement, in which no CLI gets a reminder that another would lack. */
    isUnreminded?: true;
    /** The whole prompt of a run that only answers, with `set-task-output`. */
    inquiry?: string;
  };
