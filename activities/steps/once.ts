import { join } from 'node:path';
import { processListOf, restoreStrays } from '../../adapters/jobs/process-list.js';
import type { Project } from '../../adapters/project/project.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import type { Step, StepInput } from '../../adapters/runs/step.js';
import { endJobsOf, stepFolder, stepsOf } from '../../adapters/store/step-folder.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { SingleFlight } from '../../adapters/system/single-flight.js';
import type { StepEvent } from '../../domain/engine/task/events.js';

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
      const earlier = (await stepsOf(project, task)).findLast(
        (step) => step < task.step && step !== task.earlyTester?.step,
      );
      if (earlier) await endJobsOf(stepFolder(project, { ...task, step: earlier }));
      await restoreStrays(processListOf(project));

      const event = await perform({
        ...(await openRepoContext(project)),
        ...input,
        folder,
        signal,
      });
      await writeJson(file, event);
      return event;
    });
  };
