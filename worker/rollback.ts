import { WorkflowNotFoundError } from '@temporalio/client';
import { Ledger } from '../adapters/store/ledger.js';
import { disownWorkflows, isDisowned } from '../adapters/project/disowning.js';
import { tellOfMending } from '../adapters/system/set-aside.js';
import { projectWorkflowId } from '../domain/engine/names.js';
import type { ProjectConnection } from './project-workflow.js';
import { millisecondsOf } from './signing/starts.js';

/**
 * A database that has lost the end of its journal is sound, but old. Its workflows would bring back
 * tasks and sums that the ledger has left behind. Call this before any workflow is served.
 */
export async function disownIfRolledBack({
  project,
  registry,
}: ProjectConnection): Promise<boolean> {
  const recordedAt = new Ledger(project).record()?.now;
  if (!recordedAt) return false;
  const handle = registry.client.workflow.getHandle(projectWorkflowId(project));
  const history = await handle.fetchHistory().catch((error: unknown) => {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
  });
  // A workflow's clock is the time at which its task started. Timers and commands add other events.
  const times = (history?.events ?? [])
    .filter(
      (one) =>
        one.workflowExecutionStartedEventAttributes ?? one.workflowTaskStartedEventAttributes,
    )
    .map(({ eventTime }) => millisecondsOf(eventTime));
  const [startedAt] = times;
  if (!startedAt || times.some((time) => time >= recordedAt - 1)) return false;
  if (await isDisowned(project, startedAt)) return false;
  await disownWorkflows(project);
  tellOfMending(
    "The Temporal server's database had lost its last writes. The workflows start again from the ledger.",
  );
  return true;
}
