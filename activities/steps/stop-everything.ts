import { join } from 'node:path';
import { isUnclaimed } from '../../domain/task/task.js';
import type { Ledger } from '../board/ledger.js';
import { listFolder } from '../system/files.js';
import { endJobsOf, queueFolder, stepFolder } from './step-folder.js';

/** Ends the project's running agents and checks, with no help from a worker. */
export async function stopEverything(ledger: Ledger): Promise<void> {
  const { project } = ledger;
  const begun = new Set(ledger.record()?.tasks.map(({ brief }) => brief.id));
  const steps = ledger
    .openTasks()
    .filter((task) => begun.has(task.id) || !isUnclaimed(task))
    .map((task) => stepFolder(project, task));
  const queue = queueFolder(project);
  const landings = (await listFolder(queue)).map((name) => join(queue, name));
  await Promise.all([...steps, ...landings].map(endJobsOf));
}
