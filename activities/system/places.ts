import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const lizaHome = (): string => resolve(process.env.LIZA_HOME || join(homedir(), '.liza'));

/** A file of the installed package. This module runs from `dist/activities/system/`. */
export const packagePath = (...parts: string[]): string =>
  join(fileURLToPath(new URL('../../..', import.meta.url)), ...parts);
