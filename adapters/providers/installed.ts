import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { capture } from '../system/capture.js';
import { unattendedEnvironment } from '../system/environment.js';
import { findExecutable } from '../system/executables.js';
import { BUILT_IN_PROVIDERS } from './index.js';
import type { Provider } from './provider.js';

const VERSION_PATIENCE_MS = 20_000;

/** A relative path is relative to the agent's checkout, which is a copy of `root`. */
export const programOf = ({ executable }: Provider, root: string): Promise<string | undefined> =>
  findExecutable(executable.includes('/') ? resolve(root, executable) : executable);

/** The program, unless it may well be an unrelated one of the same name. It runs nothing. */
export const recognizedProgram = async (
  provider: Provider,
  root: string,
): Promise<string | undefined> =>
  (provider.knownBy?.(process.env).some(existsSync) ?? true)
    ? programOf(provider, root)
    : undefined;

/** The built-in providers to use unasked. One written from docs is a last resort. */
export async function detectProviders(root: string): Promise<Provider[]> {
  const programs = await Promise.all(BUILT_IN_PROVIDERS.map((one) => recognizedProgram(one, root)));
  const found = BUILT_IN_PROVIDERS.filter((_, index) => programs[index]);
  const proven = found.filter(({ provenWith }) => provenWith);
  return proven.length ? proven : found;
}

export async function versionOf(program: string): Promise<string | undefined> {
  const options = {
    input: '',
    env: unattendedEnvironment(process.cwd()),
    timeoutMs: VERSION_PATIENCE_MS,
  };
  const said = await capture(program, ['--version'], options).catch(() => undefined);
  if (said?.exitCode !== 0) return undefined;
  return /\d+(\.\d+)+(-[\w.]+)?/.exec(stripVTControlCharacters(said.stdout + said.stderr))?.[0];
}

export const notInstalled = ({ executable, installHint }: Provider): string =>
  `${executable} was not found on PATH. ${installHint}`;
