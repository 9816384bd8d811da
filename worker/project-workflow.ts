import { setTimeout as sleep } from 'node:timers/promises';
import { Ledger } from '../adapters/store/ledger.js';
import type { Project } from '../adapters/project/project.js';
import { storedSettings } from '../adapters/records/settings.js';
import { readConfig } from '../adapters/project/user-config.js';
import { limitsOf } from '../domain/engine/budget/limits.js';
import { projectWorkflowId, workflowQueue } from '../domain/engine/names.js';
import { isBusy } from '../domain/engine/project/project.js';
import {
  holdBackSignal,
  PROJECT_WORKFLOW,
  WORKFLOW_TASK_TIMEOUT,
  type ProjectInput,
} from '../workflows/shared/messages.js';
import { takeStop } from './pending-stop.js';
import { behindTrouble, noteTrouble } from '../adapters/project/worker-presence.js';
import { ensureSearchAttributes, outageOf } from './server/connection.js';
import type { Endpoint } from './server/endpoint.js';
import { SignedClient, envelope, signedValue } from './signing/signed-client.js';
import type { Registry, WorkflowStatus } from './signing/registry.js';

export interface ProjectConnection {
  project: Project;
  endpoint: Endpoint;
  registry: Registry;
}

const LOOK_EVERY_MS = 3000;
const LOOK_AT_REST_MS = 15_000;

/** Starts the project's workflow unless it is running. Answers how it found it. */
export async function startProject({
  project,
  endpoint,
  registry,
}: ProjectConnection): Promise<WorkflowStatus> {
  const [workflowId, taskQueue] = [projectWorkflowId(project), workflowQueue(project)];
  const found = await registry.inspect(workflowId);
  if (found.status === 'running') return found;
  const { client } = registry;
  const { id, host, root } = project;
  const config = (await storedSettings(project))?.config ?? (await readConfig(root));
  const searchable = endpoint.embedded || (await ensureSearchAttributes(client));
  const input: ProjectInput = { project: { id, host }, limits: limitsOf(config), searchable };
  input.goesOn = found.status === 'failed' || found.status === 'foreign';
  await client.workflow.start(PROJECT_WORKFLOW, {
    workflowId,
    taskQueue,
    workflowIdConflictPolicy: 'USE_EXISTING',
    workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
    staticSummary: 'Decides which task may run',
    args: [signedValue(['start', workflowId, PROJECT_WORKFLOW, taskQueue, ''], input)],
  });
  return found;
}

/** For before a worker takes up the project, which would start its agents again. */
export const deliverPendingStop = (link: ProjectConnection): Promise<void> =>
  takeStop(link.project, async (reason) => {
    await startProject(link);
    const order = { mode: 'stopped', reason };
    const request = envelope(projectWorkflowId(link.project), holdBackSignal.name, order);
    await new SignedClient(link.registry).signal(request);
  });

function isAtRest(ledger: Ledger): boolean {
  try {
    return !isBusy(ledger.record());
  } catch {
    // The ledger is damaged, and the worker's upkeep tells of that.
    return false;
  }
}

/** Tells of a server that has stopped answering. One miss may be a sleep of the machine. */
export async function watchServer(link: ProjectConnection, shutdown: AbortSignal): Promise<void> {
  const ledger = new Ledger(link.project);
  let hasMissed = false;
  while (!shutdown.aborted) {
    const outage = await outageOf(link.registry.client, link.endpoint);
    if (outage && hasMissed && !shutdown.aborted) await noteTrouble(link.project, outage);
    hasMissed = outage !== undefined;
    await sleep(hasMissed || !isAtRest(ledger) ? LOOK_EVERY_MS : LOOK_AT_REST_MS, undefined, {
      signal: shutdown,
    }).catch(() => undefined);
  }
}

/**
 * A project workflow that was terminated, or lost with the database, leaves the board saying that
 * work goes on. A new one sees the steps under way to their end, and then waits for a person.
 */
export async function watchProject(link: ProjectConnection, shutdown: AbortSignal): Promise<void> {
  const ledger = new Ledger(link.project);
  while (!shutdown.aborted) {
    try {
      const found = isBusy(ledger.record()) ? await startProject(link) : undefined;
      if (found?.status === 'running' && found.isBehind)
        await noteTrouble(link.project, behindTrouble(link.project));
    } catch {
      // The server is away or the ledger is damaged, and the worker's upkeep tells of both.
    }
    await sleep(LOOK_EVERY_MS, undefined, { signal: shutdown }).catch(() => undefined);
  }
}
