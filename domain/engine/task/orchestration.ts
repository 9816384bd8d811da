import type { Text } from '../text.js';

export type Wake =
  | 'INITIAL_PLANNING'
  | 'BLOCKED_TASKS'
  | 'HYPOTHESIS_EXHAUSTED'
  | 'SPEC_CHANGED'
  | 'IMMEDIATE_DISCOVERY'
  | 'HUMAN_NOTE'
  | 'SPRINT_COMPLETE';

/** One thing to be judged. `subject` is the id of a goal, task, change, discovery or note, or a sprint's number. */
export interface Matter {
  wake: Wake;
  subject: string;
}

/** What one run reported beside its own work: the JSON of its requests. */
export interface AgentReport {
  time: string;
  agent: string;
  requests: Text;
}

/**
 * A run of the orchestrator or the sprint analyzer is a task with no worktree and no reviewer, so
 * that slots, budgets and recovery hold for it too. No person's task can have such an id.
 */
export const orchestrationId = (role: string, number: number): string => `_${role}-${number}`;

export const isOrchestrationId = (id: string): boolean => id.startsWith('_');

export const SPRINT_ANALYZER = 'sprint-analyzer';
