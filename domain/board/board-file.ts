import type { CommandRun } from '../budget/command-runs.js';
import type { PipelineState } from '../pipeline/state.js';
import type { ExportedTask } from './exported-task.js';

export interface BoardAgent {
  id: string;
  role?: string;
  status?: string;
  current_task?: string;
  lease_expires?: string;
  pid?: number;
}

/** What a `state.yaml` holds, archived tasks too. */
export interface BoardFile {
  /** Whether the Go Liza wrote it. Liza's own exports name their project. */
  isUpstream: boolean;
  tasks: ExportedTask[];
  commandRuns: CommandRun[];
  pipelineState: Partial<PipelineState>;
  agents: BoardAgent[];
  config?: Record<string, unknown>;
}
