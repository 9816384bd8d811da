import { setTimeout as sleep } from 'node:timers/promises';
import type { Project } from '../../adapters/project/project.js';
import { liveWorker } from '../../adapters/project/worker-presence.js';
import { Ledger } from '../../adapters/store/ledger.js';
import { projectWorkflowId, taskWorkflowId } from '../../domain/engine/names.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import type { Task } from '../../domain/engine/task/task.js';
import { currentEndpoint } from '../../worker/server/endpoint.js';

// Past this the worker is stuck or replaying, and what it last stored is the best there is.
const PATIENCE_MS = 3000;

/** The ledger, with what living workflows answered in the place of their stored records. */
class LiveLedger extends Ledger {
  constructor(
    project: Project,
    private readonly answers: { record: ProjectRecord; task?: Task },
  ) {
    super(project);
  }

  override record(): ProjectRecord {
    return { ...this.answers.record, exportFault: super.record()?.exportFault };
  }

  override task(id: string): Task | undefined {
    return this.answers.task?.id === id ? this.answers.task : super.task(id);
  }
}

async function query({ project }: Ledger, path?: string): Promise<LiveLedger | undefined> {
  const endpoint = await currentEndpoint();
  if (!endpoint) return undefined;
  // The SDK is slow to load, and with no worker nothing needs it.
  const { connectClient } = await import('../../worker/server/connection.js');
  const { Registry } = await import('../../worker/signing/registry.js');
  const { SignedClient } = await import('../../worker/signing/signed-client.js');
  const client = new SignedClient(new Registry(project, await connectClient(endpoint)));
  const record = await client.query<ProjectRecord>(
    projectWorkflowId(project),
    'project',
    PATIENCE_MS,
  );
  if (!record) return undefined;
  const id = record.tasks.find(({ summary }) => `${path}.`.startsWith(`${summary.id}.`))?.summary
    .id;
  const task = id
    ? await client.query<Task>(taskWorkflowId(project, id), 'task', PATIENCE_MS)
    : undefined;
  return new LiveLedger(project, { record, task });
}

/**
 * Asks the project's workflow, and that of the task which `path` begins with. It starts nothing.
 * Undefined if no worker answers.
 */
export async function liveLedger(ledger: Ledger, path?: string): Promise<Ledger | undefined> {
  if (!(await liveWorker(ledger.project))) return undefined;
  const giveUp = sleep(PATIENCE_MS, undefined, { ref: false });
  return Promise.race([query(ledger, path).catch(() => undefined), giveUp]);
}
