import { setTimeout as sleep } from 'node:timers/promises';
import { liveWorker } from '../../adapters/project/worker-presence.js';
import { Ledger } from '../../adapters/store/ledger.js';
import {
  pipelineWorkflowId,
  projectWorkflowId,
  taskWorkflowId,
} from '../../domain/engine/names.js';
import type { PipelineControl } from '../../domain/engine/pipeline/control.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import type { Task } from '../../domain/engine/task/task.js';
import { under, type PipelineState } from '../../domain/pipeline/state.js';
import { currentEndpoint, type Endpoint } from '../../worker/server/endpoint.js';
import type { SignedClient } from '../../worker/signing/signed-client.js';

// Past this the worker is stuck or replaying, and what it last stored is the best there is.
const PATIENCE_MS = 3000;

interface Answers {
  record: ProjectRecord;
  control?: PipelineControl;
  task?: Task;
}

/** The ledger, with what living workflows last answered in the place of their stored records. */
export class LiveLedger extends Ledger {
  private answers?: Answers;
  private forgotten = 0;
  private connection?: { address: string; client: SignedClient; close(): Promise<void> };

  override record(): ProjectRecord | undefined {
    const stored = super.record();
    return this.answers ? { ...this.answers.record, exportFault: stored?.exportFault } : stored;
  }

  override pipelineState(): PipelineState {
    return under(super.pipelineState(), this.answers?.control);
  }

  override task(id: string): Task | undefined {
    return this.answers?.task?.id === id ? this.answers.task : super.task(id);
  }

  private async client(endpoint: Endpoint): Promise<SignedClient> {
    if (this.connection?.address === endpoint.address) return this.connection.client;
    await this.connection?.close();
    // The SDK is slow to load, and with no worker nothing needs it.
    const { connectClient } = await import('../../worker/server/connection.js');
    const { Registry } = await import('../../worker/signing/registry.js');
    const { SignedClient } = await import('../../worker/signing/signed-client.js');
    const plain = await connectClient(endpoint);
    const client = new SignedClient(new Registry(this.project, plain));
    this.connection = { address: endpoint.address, client, close: () => plain.connection.close() };
    return client;
  }

  private async query(path?: string): Promise<Answers | undefined> {
    const { project } = this;
    const endpoint = (await liveWorker(project)) && (await currentEndpoint());
    if (!endpoint) return undefined;
    const client = await this.client(endpoint);
    const [record, control] = await Promise.all([
      client.query<ProjectRecord>(projectWorkflowId(project), 'project', PATIENCE_MS),
      client.query<PipelineControl>(pipelineWorkflowId(project), 'pipeline', PATIENCE_MS),
    ]);
    const named = record?.tasks.find(({ summary }) => `${path}.`.startsWith(`${summary.id}.`));
    const task =
      named &&
      (await client.query<Task>(taskWorkflowId(project, named.summary.id), 'task', PATIENCE_MS));
    return record && { record, control, task };
  }

  /**
   * Asks the workflows of the project, of the pipeline, and of the task that `path` begins with. It
   * starts nothing. False if no worker answers: the stored records then stand.
   */
  async refresh(path?: string): Promise<boolean> {
    const giveUp = sleep(PATIENCE_MS, undefined, { ref: false });
    const { forgotten } = this;
    const answers = await Promise.race([this.query(path).catch(() => undefined), giveUp]);
    if (this.forgotten === forgotten) this.answers = answers;
    return this.answers !== undefined;
  }

  /** Drops the answers, and those that are on their way. */
  protected forget(): void {
    this.answers = undefined;
    this.forgotten += 1;
  }
}
