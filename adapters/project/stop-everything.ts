import { join } from 'node:path';
import { isUnclaimed } from '../../domain/engine/task/task.js';
import { endOrphans, processListOf } from '../jobs/process-list.js';
import type { Ledger } from '../store/ledger.js';
import { endJobsOf, queueFolder, stepFolder, stepsOf, tasksOnDisk } from '../store/step-folder.js';
import { listFolder } from '../system/files.js';
import type { Project } from './project.js';

/** Ends the project's running agents and checks, with no help from a worker. */
export async function stopEverything(ledger: Ledger): Promise<void> {
  const { project } = ledger;
  const begun = new Set(ledger.record()?.tasks.map(({ summary }) => summary.id));
  const steps = ledger
    .openTasks()
    .filter((task) => begun.has(task.id) || !isUnclaimed(task))
    .flatMap((task) => [task, ...(task.earlyTester ? [{ ...task, ...task.earlyTester }] : [])])
    .map((address) => stepFolder(project, address));
  const queue = queueFolder(project);
  const landings = (await listFolder(queue)).map((name) => join(queue, name));
  await Promise.all([
    endOrphans(processListOf(project)),
    ...[...steps, ...landings].map(endJobsOf),
  ]);
}

/** Ends whatever still runs for tasks that the ledger has lost. */
export async function stopLostTasks(project: Project, ids: Set<string>): Promise<void> {
  for (const task of (await tasksOnDisk(project)).filter(({ id }) => ids.has(id))) {
    const steps = await stepsOf(project, task);
    await Promise.all(steps.map((step) => endJobsOf(stepFolder(project, { ...task, step }))));
  }
}
