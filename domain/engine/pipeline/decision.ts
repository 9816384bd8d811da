import type { Config } from '../../settings.js';
import {
  activeGoal,
  type Goal,
  type Pattern,
  type PipelineControl,
  type Sprint,
  type Trip,
} from './control.js';
import type { InstanceState } from './join.js';

/** How the tasks of the goal under way stand. */
export interface GoalFacts {
  hasTasks: boolean;
  /** Some of its unfinished tasks. They are listed only for a command. */
  unfinished?: string;
  /** Absent while the board has an open task. */
  result?: {
    hasDelivered: boolean;
    /** It delivered code, and the pipeline has a pair that analyses code as a whole. */
    needsAnalysis: boolean;
    /** Some of its plans have yet to be looked at by themselves. */
    needsSlices: boolean;
    isLastRoundClean: boolean;
  };
}

/** The board, cut down to what the workflow decides by. The board itself would not fit in a history. */
export interface BoardFacts {
  time: string;
  config: Pick<Config, 'autoResume' | 'sprintDeadlineMs' | 'maxIntegrationRounds'>;
  /** Whether agents may start, as far as anything but the pipeline goes. */
  isRunning: boolean;
  /** Where the integration branch stands, if the project is running and has a goal. */
  tip?: string;
  patterns: Pattern[];
  instances: InstanceState[];
  hasOpen: boolean;
  /** Whether any task would go on by itself in a running project. */
  isMoving: boolean;
  /** The same, without the orchestrator's own tasks. */
  isWorkMoving: boolean;
  /** Some task has yet to obey an order. */
  hasOrders: boolean;
  orchestrator: 'at-work' | 'wanted' | 'idle';
  isAnalyzerWanted: boolean;
  askedCheckpoint?: { reason?: string };
  nextGoalId: string;
  goal?: GoalFacts;
}

/** What a decision asks of the ledger. */
export type Effect =
  | { type: 'tell'; action: string; subject: string; detail: string }
  | { type: 'archive-goal'; goal: Goal }
  | { type: 'archive-sprint'; sprint: Sprint }
  | { type: 'archive-trip'; trip: Trip & { resumed: string } }
  | { type: 'release'; keys: string[] }
  | { type: 'cancel-goal-tasks'; goal: string }
  | { type: 'forget-asked-checkpoint' }
  | { type: 'plan'; work: NewWork };

export type NewWork = 'first-task' | 'slices' | 'round' | 'orchestration' | 'sprint-analysis';

/** One application of the rules, to a copy of the workflow's state. It counts once it is stored. */
export class Decision {
  readonly control: PipelineControl;
  readonly effects: Effect[] = [];

  constructor(
    private readonly before: PipelineControl,
    readonly facts: BoardFacts,
  ) {
    this.control = JSON.parse(JSON.stringify(before)) as PipelineControl;
  }

  get changesAnything(): boolean {
    return this.effects.length > 0 || JSON.stringify(this.control) !== JSON.stringify(this.before);
  }

  get resumesItself(): boolean {
    return this.facts.config.autoResume || Boolean(activeGoal(this.control)?.autoResume);
  }

  get hasWorkOnTheWay(): boolean {
    return this.facts.hasOrders || this.effects.some(({ type }) => type === 'plan');
  }

  tell(action: string, subject: string, detail: string): void {
    this.effects.push({ type: 'tell', action, subject, detail });
  }

  plan(work: NewWork): void {
    this.effects.push({ type: 'plan', work });
  }
}
