import { condition, uuid4 } from '@temporalio/workflow';
import type { Flush } from '../../activities/board/board-activities.js';
import type { QueueMode, SyncOptions } from '../../domain/engine/merge.js';
import { recordOf } from '../../domain/engine/project/allot.js';
import {
  newProject,
  type PipelineStatus,
  type ProjectRecord,
  type ProjectState,
} from '../../domain/engine/project/project.js';
import { activitiesOn, type ActivityProxies } from '../shared/activities.js';
import type { PipelineAnswer, ProjectInput, WorkflowContext } from '../shared/messages.js';

/** What the project's handlers and its main loop share. Only `state` outlives a workflow run. */
export class ProjectContext {
  readonly activities: ActivityProxies;
  readonly shared: WorkflowContext;
  state: ProjectState;
  isLoaded: boolean;
  /** Counts changes to `state`. The loop and the publisher each note the last that they saw. */
  revision = 1;
  published = 0;
  flush: Flush = 'when-due';
  mustReconcile: boolean;
  /** How many clean-ups are under way. Nothing starts in a checkout that one may remove. */
  cleanUps = 0;
  isSearching = false;
  /** Tasks whose workflows are being started, and so must not be taken for ended ones. */
  readonly starting = new Map<string, Promise<void>>();
  /** The queue that is known to be running, and the gate that it was last told. */
  queue?: { branch: string; gate: QueueMode };

  /** Whether the pipeline's workflow answered the last request. */
  knowsPipeline = false;
  /** By request, for those that are awaited. */
  readonly pipelineAnswers = new Map<string, PipelineAnswer | undefined>();

  constructor({ project, searchable, limits, state }: ProjectInput) {
    this.activities = activitiesOn(project);
    this.shared = { project, searchable };
    this.state = state ?? newProject(limits);
    this.isLoaded = state !== undefined;
    // A busy project can continue as new before its timer ever fires.
    this.mustReconcile = this.isLoaded;
  }

  get hasPollers(): boolean {
    const { intake, endedPulls, tasks } = this.state;
    return Boolean(intake ?? endedPulls?.length) || tasks.some(({ summary }) => summary.isForPull);
  }

  record(): ProjectRecord {
    const record = recordOf(this.state);
    return { ...record, settled: record.settled && !this.isSearching };
  }

  changed(): void {
    this.state.now = Date.now();
    this.revision += 1;
  }

  /** Returns once anyone who reads the board sees the state as it is now, or a later one. */
  async publish(flush: Exclude<Flush, 'when-due'> = 'now'): Promise<ProjectRecord> {
    if (this.flush !== 'rebuild') this.flush = flush;
    this.changed();
    const { revision } = this;
    await condition(() => this.published >= revision);
    return recordOf(this.state);
  }

  /** A person's command is also their word that a fault has been mended. */
  requestEvaluation(): PipelineStatus {
    const pipeline = (this.state.pipeline ??= {
      isDue: true,
      isBusy: false,
      parks: false,
      extraSlots: [],
    });
    if (pipeline.hold?.kind === 'fault') pipeline.hold = undefined;
    pipeline.isDue = true;
    this.changed();
    return pipeline;
  }

  requestSync(options: SyncOptions, vital: boolean): string {
    const { state } = this;
    const ticket = uuid4();
    const request = { ...options, kind: 'sync', ticket, withdrawn: false } as const;
    state.sync = { request, vital: vital || Boolean(state.sync?.vital), queued: false };
    this.changed();
    return ticket;
  }
}
