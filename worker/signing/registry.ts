import { ServiceError, WorkflowNotFoundError, type Client } from '@temporalio/client';
import type { Project } from '../../adapters/project/project.js';
import { alarmOf, type ForgeryAlarm } from './alarm.js';
import { signingKey, type SigningKey } from './key.js';
import { judgeStart, millisecondsOf, tellOfStart, type WorkflowStart } from './starts.js';

/** `foreign` is a run that this key did not start. It runs no more. */
export type WorkflowStatus =
  | { status: 'running'; begunAt: number; isBehind: boolean }
  | { status: 'absent' | 'ended' | 'failed' | 'foreign' };

/** From this try of a workflow task on, the server takes no update, and gives each try more time. */
const TRIES_WHEN_BEHIND = 3;
const MOST_KNOWN = 1000;

/** Tells the project's own workflows from others that have taken their ids, and ends those. */
export class Registry {
  readonly alarm: ForgeryAlarm;
  private readonly known = new Map<string, { key: SigningKey; begunAt: number }>();

  constructor(
    readonly project: Project,
    readonly client: Client,
    private readonly powers = { endsStrangers: true },
  ) {
    this.alarm = alarmOf(project);
  }

  private async startOf(workflow: string, run: string): Promise<WorkflowStart> {
    const { namespace } = this.client.options;
    const execution = { workflowId: workflow, runId: run };
    const { history } = await this.client.workflowService
      .getWorkflowExecutionHistory({ namespace, execution, maximumPageSize: 1 })
      .catch((cause: Error) => {
        throw new ServiceError(`The start of ${workflow} cannot be read`, { cause });
      });
    const [event] = history?.events ?? [];
    const started = event?.workflowExecutionStartedEventAttributes;
    return {
      workflow,
      run,
      type: started?.workflowType?.name ?? '',
      queue: started?.taskQueue?.name ?? '',
      originalRun: started?.originalExecutionRunId || run,
      startedByRun:
        started?.continuedExecutionRunId || started?.parentWorkflowExecution?.runId || '',
      time: millisecondsOf(event?.eventTime),
      input: started?.input?.payloads?.[0],
    };
  }

  private async begunAt(workflow: string, run: string): Promise<number | undefined> {
    const key = signingKey();
    const known = this.known.get(run);
    if (known?.key === key) return known.begunAt;
    const start = await this.startOf(workflow, run);
    const verdict = await judgeStart(this.project, key, start);
    if (typeof verdict === 'string')
      return void (await tellOfStart(this.alarm, key, start, verdict));
    if (this.known.size >= MOST_KNOWN) this.known.clear();
    this.known.set(run, { key, begunAt: verdict.begunAt });
    return verdict.begunAt;
  }

  async inspect(workflow: string): Promise<WorkflowStatus> {
    const handle = (run?: string) => this.client.workflow.getHandle(workflow, run);
    const found = await handle().describe().catch(unlessGone);
    if (!found) return { status: 'absent' };
    const isRunning = ['RUNNING', 'PAUSED'].includes(found.status.name);
    const begunAt = await this.begunAt(workflow, found.runId);
    if (begunAt === undefined) {
      const reason = "It was not started with Liza's key.";
      if (isRunning && this.powers.endsStrangers)
        await handle(found.runId).terminate(reason).catch(unlessGone);
      return { status: 'foreign' };
    }
    const isBehind = (found.raw.pendingWorkflowTask?.attempt ?? 0) >= TRIES_WHEN_BEHIND;
    if (isRunning) return { status: 'running', begunAt, isBehind };
    return { status: found.status.name === 'FAILED' ? 'failed' : 'ended' };
  }
}

function unlessGone(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}
