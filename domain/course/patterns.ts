import type { BreakerSettings } from '../settings.js';
import type { Task } from '../task/task.js';
import type { Anomaly, Pattern } from './course.js';

export interface Evidence {
  anomalies: Anomaly[];
  /** Finished ones and duties too. */
  tasks: Pick<Task, 'id' | 'type' | 'history' | 'runs' | 'goal'>[];
  /** What happened up to this time does not count. */
  mutedUntil?: string;
  settings: BreakerSettings & { maxAgents: number };
}

export type FindPatterns = (evidence: Evidence) => Pattern[];
