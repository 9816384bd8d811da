import type { HookEntries } from './hook-entries.js';

export interface InteractiveRequest {
  cwd: string;
  /** The one to resume: by its id, or the latest that was held in `cwd`. */
  conversation?: { id: string } | 'latest';
  /** The person's first message. As in the CLI's own input, a /command or an @path takes effect. */
  prompt?: string;
  model?: string;
  /** Left out where the CLI's own screen is the only place to choose one. */
  effort?: string;
  /** The provider's own options, from the config. */
  options?: Record<string, string>;
  /** `normal`, the default, asks what the person's own settings say. */
  autonomy?: 'normal' | 'full';
  /** For a CLI that takes hooks on its command line. They add to the person's own. */
  hooks?: HookEntries;
}

export interface InteractiveLaunch {
  /** To be started in the request's `cwd`, on a terminal. */
  command: string[];
  /** Added to the person's environment. */
  env: Record<string, string>;
}

/** How a CLI is opened for a person. What it does not offer is left out of the launch. */
export interface Interactive {
  offersFullAutonomy: boolean;
  takesPrompt: boolean;
  /** Its flags were not held against the real CLI's help. */
  isFromDocs?: true;
  launch(request: InteractiveRequest): InteractiveLaunch;
}

export const ifFull = ({ autonomy }: InteractiveRequest, ...words: string[]): string[] =>
  autonomy === 'full' ? words : [];

export function resumeFlags(
  { conversation }: InteractiveRequest,
  byId = '--resume',
  latest = '--continue',
): string[] {
  if (!conversation) return [];
  return [conversation === 'latest' ? latest : `${byId}=${conversation.id}`];
}

/** Last on the line. Some CLIs take a lone word for a subcommand even after `--`, hence the space. */
export const promptArgument = ({ prompt }: InteractiveRequest): string[] =>
  prompt ? ['--', /\s/.test(prompt) ? prompt : `${prompt} `] : [];

/** The commonest form: a flag for full autonomy, then `--resume` or `--continue`, then the `rest`. */
export const usualInteractive = (
  program: string,
  fullAutonomy: string,
  rest: (request: InteractiveRequest) => string[],
  env: (request: InteractiveRequest) => Record<string, string> = () => ({}),
): Interactive => ({
  offersFullAutonomy: true,
  takesPrompt: true,
  isFromDocs: true,
  launch: (request) => ({
    command: [program, ...ifFull(request, fullAutonomy), ...resumeFlags(request), ...rest(request)],
    env: env(request),
  }),
});
