import type { RunRecord } from '../engine/task/run.js';

/** Something that went badly in one tool call. */
export interface FrictionSign {
  kind: 'denial' | 'tool-failure' | 'token-heavy';
  /** Equal for two sightings of the same trouble. */
  key: string;
  title: string;
  excerpt: string;
  remedy: string;
  /** How often, and in how many tasks, it must be seen to be more than chance. */
  least: { times: number; tasks: number };
}

export type Sighting = FrictionSign & { times: number };

/** What the detectors need of a run. Its size does not grow with the transcript's. */
export interface RunFacts extends RunRecord {
  task: string;
  role: string;
  version?: string;
  /** An orchestrator's run, which may well end without a report. */
  isOrchestration: boolean;
  toolCalls: number;
  sightings: Sighting[];
  largestOutput?: { command: string; characters: number };
  /** Of a run that failed. */
  lastWords?: string;
  /** Only for a run that opens its task's first round, since later prompts carry feedback. */
  opening?: {
    bytes: number;
    /** What the CLI added to the first request. */
    tokens?: number;
    sections: [heading: string, bytes: number][];
  };
}

export interface Friction {
  kind: FrictionSign['kind'] | 'regression' | 'prompt-growth';
  title: string;
  count: number;
  tasks: string[];
  runs: RunFacts[];
  excerpt: string;
  remedy: string;
}

/** Given runs oldest first. */
export type Detector = (runs: RunFacts[]) => Friction[];

export const tasksOf = (runs: RunFacts[]): string[] => [...new Set(runs.map(({ task }) => task))];

export const seenIn = (runs: RunFacts[]): Pick<Friction, 'count' | 'tasks' | 'runs'> => ({
  count: runs.length,
  tasks: tasksOf(runs),
  runs,
});
