import type { FailureKind, ProviderFailure } from '../../domain/scheduling/provider-failure.js';
import type { Billing } from '../../domain/engine/task/run.js';
import type { Usage } from '../../domain/engine/budget/usage.js';
import type { Interactive } from './interactive.js';

export interface LaunchRequest {
  roleType: 'doer' | 'reviewer';
  prompt: string;
  cwd: string;
  mailbox: string;
  model?: string;
  effort?: string;
  /** The provider's own options, from the config. */
  options?: Record<string, string>;
  /** The most that this run may cost, for a CLI that can hold itself to that. */
  capUsd?: number;
  /** What the resumed conversation has cost so far, for a CLI whose cap takes that in. */
  earlierUsd?: number;
  /** Whether Liza's sandbox is around the CLI. */
  isSandboxed?: boolean;
  /** Asks for Liza's hooks, of a CLI that has any. `mustClose` adds the stop guard. */
  guards?: { mustClose: boolean };
  /** The conversation to resume. */
  sessionId?: string;
  /** Beside `cwd` and `mailbox`, such as git directories. */
  writablePaths: string[];
  /** The PATH that the agent's shell commands must see. `liza` and the CLI itself are on it. */
  path: string;
  /** The other `LIZA_*` variables. Named here, they outlast a CLI set to pass on few variables. */
  variables?: Record<string, string>;
  /** The person's variables, which may say where the CLI's own settings are. */
  inherited?: NodeJS.ProcessEnv;
}

export interface Launch {
  command: string[];
  stdin: string;
  /** Added to the inherited environment. */
  env: Record<string, string>;
  /** Variables that give way to the person's own. */
  defaults?: Record<string, string>;
  /** Writes files that the run needs, given all its variables, and answers those that name them. */
  prepare?: (env: NodeJS.ProcessEnv) => Promise<Record<string, string>>;
}

export type Tokens = Pick<Usage, 'inputTokens' | 'cachedTokens' | 'outputTokens'>;

/** Reports overlap, so only `summarizeRun` adds them up. */
export interface UsageEvent {
  type: 'usage';
  /**
   * `step`: one answer of the model. `turn`: the steps since the last turn, which it replaces.
   * `conversation`: a running total, earlier runs included.
   */
  covers: 'step' | 'turn' | 'conversation';
  /** Reports in a row with the same id are of one step. */
  stepId?: string;
  tokens?: Tokens;
  costUsd?: number;
  /** The model that answered, by its exact name. */
  model?: string;
}

export type AgentEvent =
  | { type: 'session'; id: string }
  /** A `piece` continues the piece before it. */
  | { type: 'text'; text: string; piece?: true }
  /** `input` is the command or path, whole. A result has the `id` of its call, if the CLI gives one. */
  | { type: 'tool'; name: string; input: string; id?: string }
  | { type: 'tool-result'; output: string; failed: boolean; id?: string }
  | UsageEvent
  /** The CLI gave up. An error that it retries is only text. */
  | { type: 'failure'; failure: ProviderFailure }
  /** The turn ended without a failure. */
  | { type: 'finished' };

export type LogEntry =
  | {
      type: 'answer';
      id: string;
      time: string;
      tokens: Tokens;
      model?: string;
      /** A subagent's, whose cost is noted in the file of the conversation that started it. */
      isInParentsCost?: boolean;
    }
  /** The conversation's running total. */
  | { type: 'cost'; totalUsd: number };

/** Where a CLI notes each answer's usage, in a file of JSON lines for each conversation. */
export interface SessionLogFormat {
  /** The files of the conversations held in `cwd` lie at any depth below it. */
  folder(env: NodeJS.ProcessEnv, cwd: string): string;
  isOf(fileName: string, sessionId: string): boolean;
  /** `opening` is the start of a file's first line. */
  wasHeldIn(opening: string, cwd: string): boolean;
  /** The CLI tells dollars as well as tokens, so its models need no listed price. */
  hasCost?: true;
  parse(line: string): LogEntry[];
}

export interface Provider {
  name: string;
  vendor: string;
  executable: string;
  installHint: string;
  /** For a CLI whose own login goes into the desktop's keyring: the variable that can replace it. */
  keyringVariable?: string;
  /** The version of the real CLI that the adapter was run against. Without it, it is from docs. */
  provenWith?: string;
  /** For a CLI whose name other programs have too: folders of which one exists once it is set up. */
  knownBy?(env: NodeJS.ProcessEnv): string[];
  /** The efforts that a choice may name, least first. */
  efforts?: string[];
  /** The options that a choice may set. One without `values` takes any text. */
  options?: Record<string, { about: string; values?: string[] }>;
  /** A program from the config. It is passed any effort and options. */
  isCustom?: true;
  resumes: boolean;
  showsTools: boolean;
  /** When it tells what it has used. Only a run that tells `as-it-goes` can be stopped in time. */
  reportsUsage: 'as-it-goes' | 'at-the-end' | 'never';
  sessionLog?: SessionLogFormat;
  /** What a run is priced as if neither the config nor its output names the model. */
  assumedModel?: string;
  /** Who pays for a run in this environment, and how that was told. It runs nothing. */
  billing?(env: NodeJS.ProcessEnv): Promise<{ kind: Billing; detail: string }>;
  /** What it needs of a sandbox: the files and folders that it writes, and the hosts that it calls. */
  needs?(env: NodeJS.ProcessEnv): { paths: string[]; hosts: string[] };
  launch(request: LaunchRequest): Launch;
  /** For a CLI that a person can talk to. */
  interactive?: Interactive;
  /** Reads one line of stdout. A line that it does not know gives no events. */
  parse(line: string): AgentEvent[];
  /** For a CLI that tells some failures only on stderr, before any conversation has begun. */
  startupFailure?(stderr: string): ProviderFailure | undefined;
  /** No tool writes to its stderr, so `startupFailure` may read that after the start too. */
  ownsStderr?: true;
  /** What an exit status means, where the words of a failure tell no kind. */
  exitKinds?: Record<number, FailureKind>;
  /**
   * For a CLI that waits for as long as a server asks, and says so only in a line with `notice` on
   * stderr. A long wait ends the run, and `failure` reads why from the last such line.
   */
  silentRetry?: { notice: string; failure(line: string): ProviderFailure };
  /** Files or folders that the CLI writes while this run is alive. Not shared ones: another run's writes would pass for life. */
  logPaths?(request: LaunchRequest): string[];
}

/** `--name=value` for each value that is given. In one word, no value can pass for a flag. */
export const flags = (values: Record<string, string | undefined>): string[] =>
  Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));

/** What every agent's shell commands must see. */
export const agentVariables = (request: LaunchRequest): Record<string, string> => ({
  ...request.variables,
  LIZA_MAILBOX: request.mailbox,
  PATH: request.path,
});
