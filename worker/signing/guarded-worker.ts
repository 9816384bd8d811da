import type { coresdk } from '@temporalio/proto';
import { Worker, type WorkerOptions } from '@temporalio/worker';
import { PROJECT_WORKFLOW } from '../../workflows/shared/messages.js';
import { signingKey } from './key.js';
import type { Registry } from './registry.js';
import { refusalOf, RunGuard } from './run-guard.js';
import { plainPayload, sealedIn } from './seal.js';
import { judgeStart, millisecondsOf, tellOfStart, type WorkflowStart } from './starts.js';

type Activation = coresdk.workflow_activation.IWorkflowActivation;
type Completion = coresdk.workflow_completion.IWorkflowActivationCompletion;
type Opening = coresdk.workflow_activation.IInitializeWorkflow;

// Well within the five seconds that a workflow task may take.
const CLEARING_MS = 2000;

/** A failed project or queue is started again from the ledger. */
function failureOf({ runId, jobs }: Activation): Completion {
  const failure = refusalOf("This workflow was not started with Liza's key.");
  if (jobs?.some((job) => job.queryWorkflow)) return { runId, failed: { failure } };
  return { runId, successful: { commands: [{ failWorkflowExecution: { failure } }] } };
}

/**
 * A worker whose workflows each run behind a `RunGuard`. It extends the SDK's class because no
 * other hook will do: a codec is not told a message's name or run, and an interceptor runs in the
 * workflow's sandbox, after the payload is parsed, and would need the key there.
 */
export class GuardedWorker extends Worker {
  private registry!: Registry;
  private readonly guards = new Map<string, RunGuard>();

  static async guarding(registry: Registry, options: WorkerOptions): Promise<Worker> {
    return Object.assign(await this.create(options), { registry });
  }

  private async admit({ runId, isReplaying }: Activation, opening: Opening): Promise<Opening> {
    const start: WorkflowStart = {
      workflow: opening.workflowId ?? '',
      type: opening.workflowType ?? '',
      queue: this.options.taskQueue,
      run: runId ?? '',
      originalRun: opening.originalExecutionRunId || (runId ?? ''),
      startedByRun: opening.continuedFromExecutionRunId || opening.parentWorkflowInfo?.runId || '',
      time: millisecondsOf(opening.startTime),
      input: opening.arguments?.[0],
    };
    const key = signingKey();
    const verdict = await judgeStart(this.registry.project, key, start);
    const unsigned = {
      headers: {},
      memo: null,
      lastCompletionResult: null,
      continuedFailure: null,
    };
    if (typeof verdict === 'string') {
      if (!isReplaying) await tellOfStart(this.registry.alarm, key, start, verdict);
      // The SDK needs a type that it knows. Its code is never run.
      return { ...opening, ...unsigned, workflowType: PROJECT_WORKFLOW, arguments: [] };
    }
    this.guards.set(start.run, new RunGuard(key, start, verdict));
    return { ...opening, ...unsigned, arguments: [plainPayload(sealedIn(start.input).text)] };
  }

  protected override async handleActivation(
    ...[state, task]: Parameters<Worker['handleActivation']>
  ): ReturnType<Worker['handleActivation']> {
    const { activation } = task;
    const [first] = activation.jobs;
    if (first?.initializeWorkflow) {
      first.initializeWorkflow = await this.admit(activation, first.initializeWorkflow);
    }
    const guard = this.guards.get(activation.runId);
    if (guard) {
      const { jobs, forgeries } = guard.letIn(
        activation.jobs,
        millisecondsOf(activation.timestamp),
      );
      activation.jobs = jobs;
      if (!activation.isReplaying) for (const one of forgeries) void this.registry.alarm(one);
    } else {
      activation.jobs = activation.jobs.map(emptied);
    }
    const outcome = await super.handleActivation(state, task);
    if (outcome.output.close) this.guards.delete(activation.runId);
    return outcome;
  }

  protected override async createWorkflow(
    ...parameters: Parameters<Worker['createWorkflow']>
  ): ReturnType<Worker['createWorkflow']> {
    const created = await super.createWorkflow(...parameters);
    const activate = created.workflow.activate.bind(created.workflow);
    created.workflow.activate = async (activation) => {
      const guard = this.guards.get(activation.runId ?? '');
      if (guard?.key !== signingKey()) return failureOf(activation);
      const completion = await activate(activation);
      const commands = completion.successful?.commands ?? [];
      for (const command of commands) guard.letOut(command);
      const children = commands.flatMap((one) => one.startChildWorkflowExecution?.workflowId ?? []);
      if (children.length && !activation.isReplaying) await this.clearWayFor(children);
      return completion;
    };
    return created;
  }

  /** Ends strangers that hold these ids. One that is missed here is found by the project's timer. */
  private async clearWayFor(workflows: string[]): Promise<void> {
    await this.registry.client.withDeadline(Date.now() + CLEARING_MS, () =>
      Promise.allSettled(workflows.map((id) => this.registry.inspect(id))),
    );
  }
}

/** A job of a run that is refused, without the payloads that the SDK would look into. */
function emptied(job: coresdk.workflow_activation.IWorkflowActivationJob): typeof job {
  if (job.initializeWorkflow || job.removeFromCache) return job;
  return job.queryWorkflow ? { queryWorkflow: {} } : { signalWorkflow: {} };
}
