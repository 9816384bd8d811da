import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BUILT_IN_PROVIDERS } from '../providers/index.js';
import type { Variable } from './known-values.js';
import { isRandom } from './likeness.js';

// An agent can read its CLI's login, and many of those have no shape that a rule could know.

const NAMES = [
  ...['.credentials.json', 'auth.json', 'oauth_creds.json', 'credentials/kimi-code.json'],
  ...['secrets.yaml', '.env'],
];
const FIELD =
  /([\w-]*(?:key|token|secret)|\baccess|\brefresh)["']?\s*[:=]\s*["']?([\w+/.~=-]{20,})/gi;

interface LoginFile {
  path: string;
  /** Differs once the login has been renewed. */
  version: number;
}

export const loginFiles = (): LoginFile[] =>
  BUILT_IN_PROVIDERS.flatMap((provider) => provider.needs?.(process.env).paths ?? [])
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .flatMap((path) => {
      const stats = existsSync(path) && statSync(path, { throwIfNoEntry: false });
      return stats && stats.isFile() ? [{ path, version: stats.ctimeMs }] : [];
    });

export async function loginsIn(files: LoginFile[]): Promise<Variable[]> {
  const texts = await Promise.all(files.map(({ path }) => readFile(path, 'utf8').catch(() => '')));
  return [...texts.join('\n').matchAll(FIELD)].flatMap(([, name, value = '']): Variable[] =>
    isRandom(value) ? [[`${name} in an agent's login`, value]] : [],
  );
}
