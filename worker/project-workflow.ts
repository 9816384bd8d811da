import { setTimeout as sleep } from 'node:timers/promises';
import { WorkflowNotFoundError, type Client } from '@temporalio/client';
import { Ledger } from '../activities/board/ledger.js';
import type { Project } from '../activities/project/project.js';
import { storedSettings } from '../activities/project/settings.js';
import { readConfig } from '../activities/project/user-config.js';
import { limitsOf } from '../domain/limits.js';
import { projectWorkflowId, workflowQueue } from '../domain/names.js';
import { isBusy } from '../domain/project/project.js';
import { PROJECT_WORKFLOW, type ProjectInput } from '../workflows/messages.js';
import { ensureSearchAttributes } from './server/connection.js';
import type { Endpoint } from './server/endpoint.js';

export interface Link {
  project: Project;
  endpoint: Endpoint;
  client: Client;
}

const LOOK_EVERY_MS = 3000;

async function statusOf({ project, client }: Link): Promise<string | undefined> {
  try {
    return (await client.workflow.getHandle(projectWorkflowId(project)).describe()).status.name;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

/** Starts the project's workflow unless it is running. */
export async function startProject(link: Link): Promise<void> {
  const status = await statusOf(link);
  if (status === 'RUNNING') return;
  const { project, endpoint, client } = link;
  const { id, host, root } = project;
  const config = (await storedSettings(project))?.config ?? (await readConfig(root));
  const searchable = endpoint.embedded || (await ensureSearchAttributes(client));
  const input: ProjectInput = { project: { id, host }, limits: limitsOf(config), searchable };
  await client.workflow.start(PROJECT_WORKFLOW, {
    workflowId: projectWorkflowId(project),
    taskQueue: workflowQueue(project),
    workflowIdConflictPolicy: 'USE_EXISTING',
    workflowTaskTimeout: '5 seconds',
    staticSummary: 'Decides which task may run',
    args: [{ ...input, goesOn: status === 'FAILED' }],
  });
}

/**
 * A project workflow that was terminated, or lost with the database, leaves the board saying that
 * work goes on. A new one sees the steps under way to their end, and then waits for a person.
 */
export async function watchProject(link: Link, shutdown: AbortSignal): Promise<void> {
  const ledger = new Ledger(link.project);
  while (!shutdown.aborted) {
    try {
      if (isBusy(ledger.record())) await startProject(link);
    } catch {
      // The server is away or the ledger is damaged, and the worker's upkeep tells of both.
    }
    await sleep(LOOK_EVERY_MS, undefined, { signal: shutdown }).catch(() => undefined);
  }
}
