import type { TaskCommand } from '../task/events.js';

/** One round of integration analysis. */
export interface AnalysisRound {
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
  rounds: AnalysisRound[];
  /** Rounds that a person allowed beyond the limit. */
  extraRounds: number;
}

export type CheckpointTrigger =
  'PLANNING_COMPLETE' | 'MANY_TO_ONE_READY' | 'REQUESTED' | 'DEADLINE' | 'INTEGRATION_EXHAUSTED';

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

export interface Order {
  id: string;
  task: string;
  command: TaskCommand;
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

export interface Sprint {
  number: number;
  goal?: string;
  status: 'IN_PROGRESS' | 'CHECKPOINT' | 'COMPLETED' | 'ABORTED';
  /** Absent until the project first runs in it. */
  started?: string;
  ended?: string;
  checkpoint?: { trigger: CheckpointTrigger; time: string; reason?: string; byAgent?: boolean };
}

export interface Trip {
  time: string;
  patterns: Pattern[];
}

/** What the pipeline's workflow owns. The ledger has a copy, to start a lost workflow from. */
export interface PipelineControl {
  /** Rises with each stored decision. */
  revision: number;
  goal?: Goal;
  sprint: Sprint;
  breaker: {
    /** Absent while all is well. */
    tripped?: Trip;
    /** A person has seen the evidence up to this time. */
    mutedUntil?: string;
  };
  waiting: WaitingTransition[];
}

export const activeGoal = ({ goal }: PipelineControl): Goal | undefined =>
  goal?.status === 'IN_PROGRESS' ? goal : undefined;
