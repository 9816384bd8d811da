import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Billing } from '../../domain/engine/task/run.js';

export interface Payer {
  kind: Billing;
  detail: string;
}

export const inHome = (env: NodeJS.ProcessEnv, ...parts: string[]): string =>
  join(env.HOME || homedir(), ...parts);

/** A program's folders for settings, data, state and caches. */
export const xdgFolders = (env: NodeJS.ProcessEnv, name: string): string[] =>
  [
    env.XDG_CONFIG_HOME || inHome(env, '.config'),
    env.XDG_DATA_HOME || inHome(env, '.local', 'share'),
    env.XDG_STATE_HOME || inHome(env, '.local', 'state'),
    env.XDG_CACHE_HOME || inHome(env, '.cache'),
  ].map((base) => join(base, name));

export function keyIn(env: NodeJS.ProcessEnv, ...names: string[]): Payer | undefined {
  const found = names.filter((name) => env[name]);
  return found.length ? { kind: 'api-key', detail: `${found.join(', ')} is set` } : undefined;
}

/** A `billing` for a CLI that prefers a key in one of these variables to its own login. */
export const keyOr =
  (names: string[], otherwise: Payer) =>
  (env: NodeJS.ProcessEnv): Promise<Payer> =>
    Promise.resolve(keyIn(env, ...names) ?? otherwise);

/** For a CLI that serves several vendors. */
export const VENDOR_KEYS = [
  'ANTHROPIC_API_KEY',
  'OPENAI_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
  'OPENROUTER_API_KEY',
  'DEEPSEEK_API_KEY',
];

export const VENDOR_HOSTS = [
  'api.anthropic.com',
  'api.openai.com',
  'generativelanguage.googleapis.com',
  'openrouter.ai',
  'api.deepseek.com',
];
