export type OutputFormat = 'text' | 'claude' | 'codex' | 'gemini' | 'opencode';

export interface CommandProviderSettings {
  command: string[];
  format: OutputFormat;
}

export interface AgentChoice {
  provider: string;
  model?: string;
}

export interface SetupStep {
  run: string;
  /** Relative to the checkout's root. */
  cwd?: string;
}

export interface Check extends SetupStep {
  name: string;
  /** Globs. The check runs only for a change that touches one. */
  paths?: string[];
  timeoutMs?: number;
  exclusive?: boolean;
}

export interface Timeouts {
  /** Overrides the role's `timeouts.execution` from the pipeline. */
  runMs?: number;
  idleMs: number;
  closingGraceMs: number;
  setupMs: number;
  checkMs: number;
  gitMs: number;
}

/** `.liza/config.yaml` with its defaults filled in. What is left undefined is detected. */
export interface Config {
  integrationBranch: string;
  baseBranch?: string;
  maxAgents: number;
  maxCoderIterations: number;
  maxReviewCycles: number;
  maxFailedRuns: number;
  autoResume: boolean;
  /** Each list is in fallback order. */
  agents: { doer?: AgentChoice[]; reviewer?: AgentChoice[]; roles: Record<string, AgentChoice[]> };
  providers: Record<string, CommandProviderSettings>;
  setup?: SetupStep[];
  checks?: Check[];
  copyWorktreeEnvFiles: boolean;
  timeouts: Timeouts;
  gates: { tdd?: 'required' | 'off' };
  budget: { projectUsd?: number; taskUsd?: number };
  sandbox: 'auto' | 'required' | 'off';
}
