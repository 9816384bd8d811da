import type { Payload } from '@temporalio/common';
import type { coresdk, temporal } from '@temporalio/proto';
import type { Redo } from '../../domain/envelope.js';
import { FAULT, UNSIGNED } from '../../domain/engine/errors.js';
import type { Forgery } from './alarm.js';
import type { SigningKey } from './key.js';
import { plainPayload, sealedIn, sign, verify, type Memory, type SignedSubject } from './seal.js';
import type { Admission, WorkflowStart } from './starts.js';

type Job = coresdk.workflow_activation.IWorkflowActivationJob;
type Command = coresdk.workflow_commands.IWorkflowCommand;
type Resolution = coresdk.activity_result.IActivityResolution;
type Failure = temporal.api.failure.v1.IFailure;
type Payloads = Payload[] | null | undefined;

interface Scheduled {
  id: string;
  type: string;
  mayFault: boolean;
  isLocal?: boolean;
  isCancelled?: boolean;
}

/** No workflow listens for this name. A job cannot be left out, for the server awaits an answer. */
const NOBODY = 'ignored';

export const refusalOf = (message: string): Failure => ({
  message,
  applicationFailureInfo: { type: UNSIGNED, nonRetryable: true },
});

/**
 * Stands between the server and one run of a workflow: it signs what goes out, and lets in only
 * what is signed and new. It judges by the history alone, so a replay anywhere judges alike.
 */
export class RunGuard {
  private readonly seenBefore: Set<string>;
  private readonly seen = new Set<string>();
  private readonly activities = new Map<number, Scheduled>();
  private readonly refusedUpdates = new Set<string>();
  private forgeries: Forgery[] = [];
  private serverTime = 0;
  /** The server's time, held from going back and from lagging behind any message received. */
  private clock: number;

  constructor(
    readonly key: SigningKey,
    private readonly start: WorkflowStart,
    private readonly admission: Admission,
  ) {
    this.seenBefore = new Set(admission.seen);
    this.clock = admission.begunAt;
  }

  /** The jobs as the workflow may see them, and what was kept from it. */
  letIn(jobs: Job[], serverTime: number): { jobs: Job[]; forgeries: Forgery[] } {
    this.forgeries = [];
    this.serverTime = serverTime || this.serverTime;
    this.clock = Math.max(this.clock, serverTime);
    return { jobs: jobs.map((job) => this.screen(job)), forgeries: this.forgeries };
  }

  private note(what: Forgery['what'], name: string, isCopy = false): undefined {
    this.forgeries.push({ what, name, workflow: this.start.workflow, isCopy });
  }

  private open(subject: SignedSubject, input: Payloads): Payload[] | undefined {
    const [what, , name] = subject;
    const sealed = sealedIn(input?.[0]);
    const claims = verify(this.key, subject, sealed);
    if (!claims) return this.note(what, name);
    const { id, at } = claims;
    if (at < this.admission.floor || this.seen.has(id) || this.seenBefore.has(id)) {
      return this.note(what, name, true);
    }
    this.seen.add(id);
    this.clock = Math.max(this.clock, at);
    return [plainPayload(sealed.text)];
  }

  /** Jobs are built anew from what was verified: a stray header or encoding could wedge the run. */
  private screen(job: Job): Job {
    const { workflow } = this.start;
    if (job.signalWorkflow) {
      const { signalName, originatingEventId } = job.signalWorkflow;
      const input = this.open(['signal', workflow, signalName ?? ''], job.signalWorkflow.input);
      return {
        signalWorkflow: { signalName: input ? signalName : NOBODY, input, originatingEventId },
      };
    }
    if (job.doUpdate) {
      const { id, name, protocolInstanceId, runValidator } = job.doUpdate;
      const input = this.open(['update', workflow, name ?? '', id ?? ''], job.doUpdate.input);
      if (!input) this.refusedUpdates.add(protocolInstanceId ?? '');
      return {
        doUpdate: { id, name: input ? name : NOBODY, protocolInstanceId, runValidator, input },
      };
    }
    if (job.resolveActivity) {
      const { seq, result, isLocal } = job.resolveActivity;
      const scheduled = this.activities.get(seq ?? 0);
      this.activities.delete(seq ?? 0);
      return scheduled
        ? { resolveActivity: { seq, isLocal, result: this.resolve(scheduled, result) } }
        : job;
    }
    if (job.resolveChildWorkflowExecution) {
      // Children report by signals, and nothing awaits their end.
      const { seq } = job.resolveChildWorkflowExecution;
      return { resolveChildWorkflowExecution: { seq, result: { completed: {} } } };
    }
    if (job.queryWorkflow) {
      const { queryId, queryType } = job.queryWorkflow;
      return { queryWorkflow: { queryId, queryType } };
    }
    return job;
  }

  private resolve(scheduled: Scheduled, result?: Resolution | null): Resolution {
    const { id, type, mayFault, isLocal, isCancelled } = scheduled;
    if (result?.cancelled && isCancelled) return result;
    const failure = result?.failed?.failure;
    const what = result?.completed ? 'result' : 'fault';
    const sealed = sealedIn(
      result?.completed?.result ?? failure?.cause?.applicationFailureInfo?.details?.payloads?.[0],
    );
    if (verify(this.key, [what, this.start.run, id, type], sealed)) {
      if (what === 'result') return { completed: { result: plainPayload(sealed.text) } };
      const message = JSON.parse(sealed.text) as string;
      const cause = { message, applicationFailureInfo: { type: FAULT } };
      if (mayFault) return { failed: { failure: { ...failure, cause } } };
    }
    // A local activity's failure is not signed, since all that follows is a try on the task queue.
    if (!isLocal || result?.completed) this.note(what, type);
    if (isLocal) return { failed: { failure: refusalOf('The local activity gave no result.') } };
    return { completed: { result: plainPayload(JSON.stringify({ redo: id } satisfies Redo)) } };
  }

  private signed(
    subject: SignedSubject,
    input: Payloads,
    at = this.clock,
    memory?: Memory,
  ): Payload[] {
    return [sign(this.key, subject, sealedIn(input?.[0]).text, { at, memory })];
  }

  /** Signs the command in place. */
  letOut(command: Command): void {
    const { workflow, run, type, queue } = this.start;
    const { scheduleActivity: activity, requestCancelActivity: cancel } = command;
    const { signalExternalWorkflowExecution: signal, updateResponse: reply } = command;
    const { startChildWorkflowExecution: child, continueAsNewWorkflowExecution: next } = command;
    const { scheduleLocalActivity: local, respondToQuery: answer } = command;
    if (local) {
      const [id, type] = [local.activityId ?? '', local.activityType ?? ''];
      this.activities.set(local.seq ?? 0, { id, type, mayFault: false, isLocal: true });
    } else if (answer?.succeeded?.response) {
      [answer.succeeded.response] = this.signed(
        ['answer', workflow, 'query'],
        [answer.succeeded.response],
      );
    } else if (activity) {
      const [id, type] = [activity.activityId ?? '', activity.activityType ?? ''];
      const mayFault = Boolean(activity.retryPolicy?.nonRetryableErrorTypes?.includes(FAULT));
      this.activities.set(activity.seq ?? 0, { id, type, mayFault });
      const subject: SignedSubject = ['activity', run, id, type];
      activity.arguments = this.signed(subject, activity.arguments, this.serverTime);
    } else if (cancel) {
      const scheduled = this.activities.get(cancel.seq ?? 0);
      if (scheduled) scheduled.isCancelled = true;
    } else if (signal) {
      const target = signal.workflowExecution?.workflowId ?? signal.childWorkflowId ?? '';
      signal.args = this.signed(['signal', target, signal.signalName ?? ''], signal.args);
    } else if (child) {
      const [id, type] = [child.workflowId ?? '', child.workflowType ?? ''];
      child.input = this.signed(['start', id, type, child.taskQueue || queue, run], child.input);
    } else if (next) {
      // The next run takes what was signed during this one, unless this one took it. All that is
      // older falls below its floor, so the memory never holds more than one run's messages.
      const memory = { floor: this.admission.begunAt, seen: [...this.seen] };
      const subject: SignedSubject = ['start', workflow, next.workflowType || type, queue, run];
      next.arguments = this.signed(subject, next.arguments, this.clock + 1, memory);
    } else if (reply?.completed) {
      const subject: SignedSubject = ['reply', workflow, reply.protocolInstanceId ?? ''];
      [reply.completed] = this.signed(subject, [reply.completed]);
    } else if (reply?.rejected && this.refusedUpdates.delete(reply.protocolInstanceId ?? '')) {
      reply.rejected = refusalOf("This update is not signed with Liza's key, or was sent before.");
    }
  }
}
