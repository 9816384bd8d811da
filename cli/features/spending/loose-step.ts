import { join } from 'node:path';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import type { Step } from '../../../adapters/runs/step.js';
import { stepFolder } from '../../../adapters/store/step-folder.js';
import type { Allowance } from '../../../domain/engine/budget/spend.js';
import type { RolePair } from '../../../domain/engine/role-pair.js';
import { type Assignment, createTask, type Task } from '../../../domain/engine/task/task.js';
import type { TaskDraft } from '../../../domain/tasks/draft.js';

/** A task that is on no board, for a run that a command makes. */
export const looseTask = (
  draft: Omit<TaskDraft, 'priority' | 'dependsOn'>,
  pair: RolePair,
  sequence = 1,
): Task =>
  createTask(
    { ...draft, priority: 1, dependsOn: [], pair },
    { sequence, batch: '', created: new Date().toISOString() },
  );

/** The same repository, with the runs and the store kept in `home`. */
export const keptIn = (place: RepoContext, home: string): RepoContext => ({
  ...place,
  project: { ...place.project, home, store: join(home, 'store') },
});

/** Without an allowance, it is funded like a task's run. */
export function stepIn(place: RepoContext, task: Assignment, allowance?: Allowance): Step {
  const { signal } = new AbortController();
  const funds = allowance && { allowance, day: '', sprint: 0, left: 1 };
  return { ...place, task, funds, signal, slot: 1, folder: stepFolder(place.project, task) };
}
