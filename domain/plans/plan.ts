import type { RunRecord } from '../engine/task/run.js';
import type { RepositoryRoute } from '../tickets/settings.js';
import type { Ticket } from '../tickets/ticket.js';

export const PLAN_FORMAT = 1;

export interface Issue {
  /** Means something within its plan alone. */
  id: string;
  title: string;
  description: string;
  criteria: string[];
  dependsOn: string[];
  repo?: string;
}

/** The agent is due in `clarifying` and `splitting`, and the person in `asking`, `confirming` and `reviewing`. */
export type PlanStage =
  'clarifying' | 'asking' | 'confirming' | 'splitting' | 'reviewing' | 'creating' | 'created';

/** One outward write. It is saved before it is tried. */
export interface Write {
  token: string;
  /** An ISO time. From then on the write may have got through. */
  tried?: string;
  /** A ticket's key, or a task's id. */
  key?: string;
  ticket?: Ticket;
  isLinked?: true;
}

export interface Plan {
  format: number;
  /** Ids sort by age. */
  id: string;
  stage: PlanStage;
  goal: string;
  /** The ticket that is being split. */
  parent?: Pick<Ticket, 'key' | 'title' | 'body'>;
  destination: 'tracker' | 'board';
  /** Which tracker, from the first write on. */
  source?: string;
  repos: RepositoryRoute[];
  /** The goal in the agent's words. */
  understanding?: string;
  questions: string[];
  /** By round, what the person has said. One with no question is a correction. */
  rounds: { question?: string; answer: string }[][];
  /** Each comes after those that it depends on. */
  issues: Issue[];
  feedback: string[];
  /** The agent's last answer, if that was turned down. */
  refused?: { output: string; reason: string };
  runs: RunRecord[];
  /** By issue id. */
  writes?: Record<string, Write>;
}

type PlanStart = Pick<Plan, 'goal' | 'parent' | 'destination' | 'repos'>;

export const newPlan = (id: string, start: PlanStart): Plan => ({
  ...{ format: PLAN_FORMAT, id, stage: 'clarifying', ...start },
  ...{ questions: [], rounds: [], issues: [], feedback: [], runs: [] },
});

export function writeOf({ writes }: Plan, id: string): Write {
  const write = writes?.[id];
  if (write) return write;
  throw new Error(`The plan has no write for ${id}.`);
}
