import { join, resolve } from 'node:path';
import { inHome } from '../../../adapters/providers/accounts.js';
import type { HookedCli } from '../../../adapters/providers/hook-entries.js';
import { xdgIn } from '../../../adapters/sandbox/user-places.js';

/** Where a CLI looks for instructions and skills. */
export interface Target {
  /** Its own folder. */
  folder: (env: NodeJS.ProcessEnv) => string;
  /** The file that it reads at every start: in its folder, or else in a repository's root. */
  instructions: string;
  isPerRepository?: true;
  /** Another file that it reads at every start, for when the first is to be left alone. */
  spare?: string;
  hooks?: HookedCli;
}

const TARGETS = {
  claude: {
    folder: (env) => env.CLAUDE_CONFIG_DIR || inHome(env, '.claude'),
    instructions: 'CLAUDE.md',
    spare: 'rules/liza.md',
    hooks: 'claude',
  },
  codex: {
    folder: (env) => env.CODEX_HOME || inHome(env, '.codex'),
    instructions: 'AGENTS.md',
    hooks: 'codex',
  },
  gemini: {
    folder: (env) => join(env.GEMINI_CLI_HOME || inHome(env), '.gemini'),
    instructions: 'GEMINI.md',
    hooks: 'gemini',
  },
  opencode: {
    folder: (env) => join(xdgIn(env, 'CONFIG'), 'opencode'),
    instructions: 'AGENTS.md',
  },
  qwen: { folder: (env) => env.QWEN_HOME || inHome(env, '.qwen'), instructions: 'QWEN.md' },
  copilot: {
    folder: (env) => env.COPILOT_HOME || inHome(env, '.copilot'),
    instructions: 'copilot-instructions.md',
  },
  mistral: { folder: (env) => env.VIBE_HOME || inHome(env, '.vibe'), instructions: 'AGENTS.md' },
  kimi: {
    folder: (env) => env.KIMI_CODE_HOME || inHome(env, '.kimi-code'),
    instructions: 'AGENTS.md',
    isPerRepository: true,
  },
  cursor: {
    folder: (env) => env.CURSOR_CONFIG_DIR || inHome(env, '.cursor'),
    instructions: 'AGENTS.md',
    isPerRepository: true,
  },
  devin: {
    folder: (env) => join(xdgIn(env, 'CONFIG'), 'devin'),
    instructions: '.windsurf/rules/liza.md',
    isPerRepository: true,
  },
} satisfies Record<string, Target>;

export type CliName = keyof typeof TARGETS;
export const CLI_NAMES = Object.keys(TARGETS) as CliName[];
export const targetOf = (cli: CliName): Target => TARGETS[cli];

/** What becomes of an instruction file that holds the person's own text. */
export type Existing = 'merge' | 'leave';

/** A CLI that pairing is on for. One with two profiles, or in two repositories, has two. */
export interface Activation {
  cli: CliName;
  folder: string;
  /** The repository, for a CLI that reads instructions only there. */
  root?: string;
  existing?: Existing;
}

export function activationOf(cli: CliName, root?: string): Activation {
  const { folder, isPerRepository } = targetOf(cli);
  return { cli, folder: resolve(folder(process.env)), ...(isPerRepository && root && { root }) };
}
