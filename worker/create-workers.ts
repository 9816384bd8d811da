import { WorkflowNotFoundError } from '@temporalio/common';
import {
  NativeConnection,
  Worker,
  type InjectedSinks,
  type WorkerOptions,
} from '@temporalio/worker';
import type { WorkflowLink } from '../activities/board/board-activities.js';
import { createActivities, LOCAL_ACTIVITIES, type Activities } from '../activities/index.js';
import { packagePath } from '../adapters/system/places.js';
import { hostQueue, projectWorkflowId, workflowQueue } from '../domain/engine/names.js';
import { exportUpdate, summarySignal, type ProjectSinks } from '../workflows/shared/messages.js';
import type { ProjectConnection } from './project-workflow.js';
import { connectionOptions } from './server/connection.js';
import { guardedActivities, guardedLocalActivities } from './signing/guarded-activities.js';
import { GuardedWorker } from './signing/guarded-worker.js';
import { envelope, SignedClient } from './signing/signed-client.js';
import { wrapActivities } from './wrap-activities.js';

function workflowLink({ project, registry }: ProjectConnection): WorkflowLink {
  const [client, workflow] = [new SignedClient(registry), projectWorkflowId(project)];
  return {
    hasEnded: async (id) => (await registry.inspect(id)).status !== 'running',
    async tellProject(summary, awaitsExport) {
      try {
        await client.signal(envelope(workflow, summarySignal.name, summary));
        if (awaitsExport)
          await client.update(envelope(workflow, exportUpdate.name, { rebuild: false }));
      } catch (error) {
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      }
    },
  };
}

const shippedBundle = (): WorkerOptions['workflowBundle'] => ({
  codePath: packagePath('dist', 'workflows.bundle.js'),
});

/** One worker for the workflows and their local activities, and one for this machine's activities. */
export async function workersFor(
  { project, endpoint, registry }: ProjectConnection,
  activities: Partial<Activities>,
  shutdown: AbortSignal,
  { sinks, workflowBundle = shippedBundle() }: Pick<WorkerOptions, 'sinks' | 'workflowBundle'> = {},
): Promise<Worker[]> {
  const connection = await NativeConnection.connect({
    ...connectionOptions(endpoint),
    ...(endpoint.embedded && { grpcCompression: { codec: 'none' } }),
  });
  const shared = { connection, namespace: endpoint.namespace };
  const local = Object.fromEntries(LOCAL_ACTIVITIES.map((name) => [name, activities[name]]));
  return Promise.all([
    GuardedWorker.guarding(registry, {
      ...shared,
      ...guardedLocalActivities(wrapActivities(local, project, shutdown)),
      taskQueue: workflowQueue(project),
      workflowBundle,
      sinks,
      maxCachedWorkflows: 200,
      // By default a workflow that cannot be replayed hangs. One that fails restarts from the ledger.
      workflowFailureErrorTypes: { '*': ['NondeterminismError'] },
      // How long a workflow waits for a worker that has died before it tries the next one.
      stickyQueueScheduleToStartTimeout: '2 seconds',
    }),
    Worker.create({
      ...shared,
      ...guardedActivities(wrapActivities(activities, project, shutdown), registry.alarm),
      taskQueue: hostQueue(project),
      maxConcurrentActivityTaskExecutions: 500,
      maxHeartbeatThrottleInterval: '1 second',
    }),
  ]);
}

export function createWorkers(
  link: ProjectConnection,
  shutdown: AbortSignal,
  workflowBundle?: WorkerOptions['workflowBundle'],
): Promise<Worker[]> {
  const { activities, projection } = createActivities(link.project, workflowLink(link), shutdown);
  const sinks: InjectedSinks<ProjectSinks> = {
    projection: { soon: { fn: (_, record) => projection.soon(record) } },
  };
  return workersFor(link, activities, shutdown, { sinks, workflowBundle });
}
