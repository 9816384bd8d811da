import { defineQuery, defineSignal, defineUpdate, type Sinks } from '@temporalio/workflow';
import type { Survey } from '../../activities/pipeline/pipeline-activities.js';
import type { Cleanup } from '../../activities/steps/clean-up.js';
import type { CommandSpend } from '../../domain/budget/command-runs.js';
import type { Limits } from '../../domain/engine/budget/limits.js';
import type {
  BranchOperation,
  Hold,
  MergeResult,
  QueueMode,
  QueueRequest,
  SyncResult,
} from '../../domain/engine/merge.js';
import type { ProjectAddress } from '../../domain/engine/names.js';
import type { ControlCommand } from '../../domain/engine/pipeline/commands.js';
import type { Order, PipelineControl } from '../../domain/engine/pipeline/control.js';
import type { InstanceState } from '../../domain/engine/pipeline/join.js';
import type { Offer, Welcome } from '../../domain/engine/project/hosts.js';
import type { PollerNews } from '../../domain/engine/project/pollers.js';
import type {
  Grant,
  ProjectRecord,
  ProjectState,
  TaskSummary,
} from '../../domain/engine/project/project.js';
import type { TaskCommand } from '../../domain/engine/task/events.js';
import type { Task } from '../../domain/engine/task/task.js';
import type { Text } from '../../domain/engine/text.js';
import type { Envelope } from '../../domain/envelope.js';
import type { PullOrder } from '../../domain/pulls/delivery.js';
import type { IntakeOptions, IntakeOrder } from '../../domain/tickets/intake.js';

export const PROJECT_WORKFLOW = 'projectWorkflow';

/** How long a workflow task that died with its worker stays unnoticed. A slow one is given more. */
export const WORKFLOW_TASK_TIMEOUT = '5 seconds';

export interface WorkflowContext {
  project: ProjectAddress;
  /** Whether the server knows Liza's search attributes. */
  searchable: boolean;
}

export interface ProjectInput extends WorkflowContext {
  limits: Limits;
  /** Carried over from the previous run of the workflow. */
  state?: ProjectState;
  /** The last workflow failed, and nobody asked for that: if it was running, so is this one. */
  goesOn?: boolean;
}

export interface StartRequest {
  limits: Limits;
  /** Whether the project goes back to idle once nothing is left to do. */
  untilSettled: boolean;
  /** When all runs must have ended, as an ISO time. */
  until?: string;
  bringBase: boolean;
  allowRedBase: boolean;
  hasFix?: boolean;
  /** A person has seen what changed outside Liza's worktrees, and takes it as it is. */
  accept: boolean;
  reason?: string;
  /** Absent means as the last start had it. */
  tickets?: IntakeOptions;
}

export type OperationRequest = Omit<StartRequest, 'untilSettled' | 'tickets'> & {
  operation?: BranchOperation;
};

export interface ProjectSinks extends Sinks {
  projection: { soon(record: ProjectRecord): void };
}

/** `command` is the JSON of a `BoardCommand`, which can be as large as an imported board. */
export type PipelineCommand = ControlCommand | { type: 'board'; command: Text };

/** With no command, it asks what the latest news means. */
export interface PipelineRequest {
  id: string;
  isRunning: boolean;
  command?: PipelineCommand;
}

/** What the project must do for the pipeline, and what it must wait for. */
export interface PipelineOutlook extends Pick<Survey, 'orders' | 'extraSlots'> {
  hold?: Hold;
  parks: boolean;
  sprint: number;
  /** A transition is making its tasks. */
  isTransitioning: boolean;
}

export type PipelineAnswer =
  { evaluation: PipelineOutlook } | { made?: string } | { refused: string };

export interface Eviction {
  step: number;
  host: string;
}

const update = <Body, Result>(name: string) =>
  defineUpdate<Envelope<Result>, [Envelope<Body>]>(name);
const signal = <Body>(name: string) => defineSignal<[Envelope<Body>]>(name);

/**
 * Sent before every update, and ignored. When an update directly follows two workflow tasks that
 * issued no command, a worker that must first replay the history joins the update to the earlier
 * task, and later replays do not. An event in between keeps the two apart.
 * https://github.com/temporalio/sdk-rust/issues/1606
 */
export const knockSignal = signal<object>('knock');

// From a person to the project.
export const addTasksUpdate = update<{ batch: Text }, { added: number }>('addTasks');
export const startUpdate = update<StartRequest, ProjectRecord>('start');
export const syncUpdate = update<OperationRequest, SyncResult>('sync');
export const openTaskUpdate = update<{ id: string; limits?: Limits }, { open: boolean }>(
  'openTask',
);
export const limitsUpdate = update<{ limits: Limits }, ProjectRecord>('limits');
export const deleteTaskUpdate = update<{ id: string }, ProjectRecord>('deleteTask');
export const cleanUpUpdate = update<object, Cleanup>('cleanUp');
export const exportUpdate = update<{ rebuild: boolean }, ProjectRecord>('export');
export const pipelineCommandUpdate = update<PipelineCommand, { made?: string }>('pipelineCommand');
/** A signal, so that it is in line before a worker that was down can start anything. */
export const holdBackSignal = signal<{ mode: 'paused' | 'stopped'; reason?: string }>('holdBack');
/** A signal for the same reason. Each one replaces the last. */
export const commandSpendSignal = signal<{ spend?: CommandSpend }>('commandSpend');
export const projectQuery = defineQuery<ProjectRecord | undefined>('project');

export const pipelineQuery = defineQuery<PipelineControl | undefined>('pipeline');

// From a person to a task.
export const commandUpdate = update<TaskCommand, Task>('command');
export const taskQuery = defineQuery<Task | undefined>('task');

// From another host. An update, so that offers cannot pile up while the home is down.
export const offerUpdate = update<Offer, Welcome>('offer');

// Between workflows.
export const evictSignal = signal<Eviction>('evict');
export const summarySignal = signal<TaskSummary>('summary');
export const summaryWantedSignal = signal<object>('summaryWanted');
export const grantSignal = signal<Grant>('grant');
export const orderSignal = signal<Order>('order');
export const pipelineRequestSignal = signal<PipelineRequest>('pipelineRequest');
export const pipelineAnswerSignal = signal<{ id: string; answer: PipelineAnswer }>(
  'pipelineAnswer',
);
/** With no instance, what it waited for was planned anew or taken back. */
export const membersSignal = signal<{ instance?: InstanceState }>('members');
export const firedSignal = signal<{ fault?: string }>('fired');
export const enqueueSignal = signal<{ gate: QueueMode; requests: QueueRequest[] }>('enqueue');
export const mergeResultSignal = signal<{ step: number; result: MergeResult }>('mergeResult');
export const syncResultSignal = signal<{ ticket: string; result: SyncResult }>('syncResult');
export const redBaseSignal = signal<{ hold: Hold }>('redBase');
export const intakeOrderSignal = signal<IntakeOrder>('intakeOrder');
export const pullOrderSignal = signal<PullOrder>('pullOrder');
export const pollerSignal = signal<PollerNews>('poller');
export const queueHoldSignal = signal<{ hold?: Hold }>('queueHold');
