import { WorkflowNotFoundError } from '@temporalio/client';
import { projectsOnceIn } from '../../../adapters/project/project.js';
import { tasksOnDisk } from '../../../adapters/store/step-folder.js';
import { stopLostTasks } from '../../../adapters/project/stop-everything.js';
import { projectWorkflowId, taskWorkflowId } from '../../../domain/engine/names.js';
import { isOrchestrationId } from '../../../domain/engine/task/orchestration.js';
import { stopWorker } from '../../../worker/control.js';
import { connectClient } from '../../../worker/server/connection.js';
import { ensureServer } from '../../../worker/server/embedded.js';
import type { Place } from '../../shared/base.js';

/**
 * Ends all that remembers tasks which the ledger has lost: the worker, their agents and their
 * workflows, and the project's. Otherwise an imported task would share its worktree with its past.
 */
export async function forgetLostTasks(
  { project, ledger, say }: Place,
  tasks: string[],
): Promise<void> {
  const orchestrations = (await tasksOnDisk(project)).filter(
    ({ id }) => isOrchestrationId(id) && !ledger.task(id),
  );
  const ids = new Set([...tasks, ...orchestrations.map(({ id }) => id)]);
  if (!tasks.length && (!orchestrations.length || ledger.record())) return;
  const projects = await projectsOnceIn(project);
  for (const one of projects) {
    await stopWorker(one);
    await stopLostTasks(one, ids);
  }
  const client = await connectClient(await ensureServer(say));
  const workflows = projects.flatMap((one) => [
    projectWorkflowId(one),
    ...[...ids].map((id) => taskWorkflowId(one, id)),
  ]);
  try {
    for (const workflow of workflows) {
      await client.workflow
        .getHandle(workflow)
        .terminate('liza import')
        .catch((error: unknown) => {
          if (!(error instanceof WorkflowNotFoundError)) throw error;
        });
    }
  } finally {
    await client.connection.close();
  }
}
