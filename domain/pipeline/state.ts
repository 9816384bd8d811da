import type { TaskCommand } from '../engine/task/events.js';
import type { TaskDraft } from '../tasks/draft.js';
import type { Lineage } from '../engine/task/task.js';
import type { Usage } from '../engine/budget/usage.js';

// The pipeline state is all that spans tasks: the goal, its sprints, and what people and agents reported.

/** One round of integration analysis. */
export interface Round {
  /** The commit that it looked at. */
  commit: string;
  tasks: string[];
  /** A person has asked for another round after it. */
  isPassedOver?: boolean;
}

export interface Goal {
  id: string;
  description: string;
  specRef: string;
  entryPoint?: string;
  /** Flags of `liza init`. They hold for this goal even where the config was kept. */
  autoResume?: boolean;
  noFollowUp?: boolean;
  created: string;
  ended?: string;
  status: 'IN_PROGRESS' | 'COMPLETED' | 'ABORTED';
  /** Where the integration branch stood when work on the goal began. */
  baseCommit?: string;
  /** Whether it has had its first task. */
  isPlanned: boolean;
  rounds: Round[];
  /** Rounds that a person allowed beyond the limit. */
  extraRounds: number;
}

export type CheckpointTrigger =
  'PLANNING_COMPLETE' | 'MANY_TO_ONE_READY' | 'REQUESTED' | 'DEADLINE' | 'INTEGRATION_EXHAUSTED';

export interface SprintSummary {
  made: { id: string; rolePair: string; status: string; summary: string }[];
  /** The documents that its planning tasks wrote. */
  toRead: string[];
  usage: Usage;
  metrics: Record<string, number | null>;
}

export interface Sprint {
  number: number;
  goal?: string;
  status: 'IN_PROGRESS' | 'CHECKPOINT' | 'COMPLETED' | 'ABORTED';
  /** Absent until the project first runs in it. */
  started?: string;
  ended?: string;
  checkpoint?: { trigger: CheckpointTrigger; time: string; reason?: string; byAgent?: boolean };
  /** As of its checkpoint or its end. */
  summary?: SprintSummary;
}

/** Where a report came from. */
export interface Provenance {
  id: string;
  time: string;
  task: string;
  agent: string;
}

export interface Discovery extends Provenance {
  description: string;
  severity: 'critical' | 'high' | 'medium' | 'low';
  urgency: 'immediate' | 'deferred';
  recommendation?: string;
  /** A task's id, `deferred` or `dismissed`. */
  disposition?: string;
}

export interface Anomaly extends Provenance {
  type: string;
  details: Record<string, unknown>;
}

interface HumanNote {
  id: string;
  time: string;
  /** A task's id, or `all`. */
  for: string;
  message: string;
  /** It came with an imported board, so it wakes nobody. */
  isHandled?: boolean;
}

export interface SpecChange {
  id: string;
  time: string;
  ref: string;
  /** Of the section as it now reads. */
  hash: string;
  held: string[];
  merged: string[];
  decision?: { by: string; time: string; reason?: string };
}

export interface Lesson extends Provenance {
  text: string;
  /** Absent if it is for every role. */
  role?: string;
}

export interface Pattern {
  name: string;
  severity: string;
  response: 'WARNING' | 'CHECKPOINT' | 'HALT';
  /** One sentence. The same finding gives the same `key` while its evidence grows. */
  summary: string;
  key: string;
  tasks: string[];
  evidence: string[];
}

export interface Breaker {
  /** The patterns that tripped it. Absent while all is well. */
  tripped?: { time: string; patterns: Pattern[] };
  /** A person has seen the evidence up to this time. */
  mutedUntil?: string;
  warned: string[];
  history: { time: string; patterns: Pattern[]; resumed: string }[];
}

/** A task that has been decided on, and is on its way to the board. */
export interface Planned extends TaskDraft, Lineage {
  /** The commit at which its spec was read, if that is not the spec as it is now. */
  plannedAt?: string;
}

export interface Order {
  id: string;
  task: string;
  command: TaskCommand;
}

interface InstanceRecord {
  /** What let it past the person's gate. */
  released?: 'proceed' | 'resume';
  /** Present once it has fired. */
  children?: string[];
}

/** A transition instance that a checkpoint has put before a person. */
export interface WaitingTransition {
  key: string;
  task: string;
  transition: string;
  to: string;
  /** Its join cannot be met: `lost` of its tasks were not merged. */
  isShort: boolean;
  lost: number;
}

export interface PipelineState {
  goal?: Goal;
  pastGoals: Goal[];
  sprint: Sprint;
  pastSprints: Sprint[];
  /** By `<source>/<transition>`. */
  instances: Record<string, InstanceRecord>;
  waiting: WaitingTransition[];
  /** By a plan's id, the task that plans it anew. */
  replanned: Record<string, string>;
  discoveries: Discovery[];
  anomalies: Anomaly[];
  notes: HumanNote[];
  specChanges: SpecChange[];
  lessons: Lesson[];
  /** By task, what the orchestrator made of its being blocked. */
  assessments: Record<string, { time: string; note: string; awaits: string[] }>;
  breaker: Breaker;

  /** Written here before they are admitted, so that a crash can neither lose nor repeat them. */
  planned: Planned[];
  /** Commands that their tasks have yet to obey. */
  orders: Order[];
  /** By a task's sequence, how many of its reports have been read. */
  heard: Record<string, number>;
  /** The matters that the orchestrator and the sprint analyzer have been given. */
  raised: string[];
  orchestrations: number;
  specChangeCount: number;
  /** The last requests applied, so that a repeat of one changes nothing. */
  requests: { id: string; made?: string }[];
}

export const newPipelineState = (): PipelineState => ({
  pastGoals: [],
  sprint: { number: 1, status: 'IN_PROGRESS' },
  pastSprints: [],
  instances: {},
  waiting: [],
  replanned: {},
  discoveries: [],
  anomalies: [],
  notes: [],
  specChanges: [],
  lessons: [],
  assessments: {},
  breaker: { warned: [], history: [] },
  planned: [],
  orders: [],
  heard: {},
  raised: [],
  orchestrations: 0,
  specChangeCount: 0,
  requests: [],
});

export const activeGoal = ({ goal }: PipelineState): Goal | undefined =>
  goal?.status === 'IN_PROGRESS' ? goal : undefined;

export const instanceKey = (source: string, transition: string): string =>
  `${source}/${transition}`;
