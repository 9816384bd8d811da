import { join } from 'node:path';
import type { Funds } from '../../domain/budget/reserve.js';
import type { StepEvent } from '../../domain/task/events.js';
import type { Assignment } from '../../domain/task/task.js';
import type { Project } from '../project/project.js';
import { workplaceOf, type Workplace } from '../project/settings.js';
import { restoreStrays, rosterOf } from '../runner/roster.js';
import { readJson, writeJson } from '../system/files.js';
import { SingleFlight } from '../system/single-flight.js';
import { endJobsOf, stepFolder, stepsOf } from './step-folder.js';

interface StepInput {
  task: Assignment;
  slot: number;
  guest?: string;
  funds?: Funds;
}

/** Where some commands run, and under whose slot. */
export interface Site extends Workplace {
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

const inFlight = new SingleFlight<StepEvent>();

/**
 * Makes a step's activity. Its result is kept on disk, so the step is done once even if the
 * server forgets that it was, as it can after a power cut.
 */
export const once =
  (project: Project, signal: AbortSignal, perform: (step: Step) => Promise<StepEvent>) =>
  (input: StepInput): Promise<StepEvent> => {
    const { task } = input;
    const folder = stepFolder(project, task);
    const file = join(folder, `${task.phase.name}-${task.reviewCommit ?? 'none'}.json`);
    return inFlight.run(file, async () => {
      const known = await readJson<StepEvent>(file);
      if (known) return known;
      // A step that faulted may have left its agent alive, and no two may share a worktree.
      const earlier = (await stepsOf(project, task)).findLast((step) => step < task.step);
      if (earlier) await endJobsOf(stepFolder(project, { ...task, step: earlier }));
      await restoreStrays(rosterOf(project));

      const event = await perform({ ...(await workplaceOf(project)), ...input, folder, signal });
      await writeJson(file, event);
      return event;
    });
  };
