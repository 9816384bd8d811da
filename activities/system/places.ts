import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Env files and service units leave a leading `~` unexpanded. */
export const lizaHome = (): string =>
  resolve((process.env.LIZA_HOME || '~/.liza').replace(/^~(?=\/|$)/, () => homedir()));

/** A file of the installed package. This module runs from `dist/activities/system/`. */
export const packagePath = (...parts: string[]): string =>
  join(fileURLToPath(new URL('../../..', import.meta.url)), ...parts);

/** Whether `path` is `folder` or lies in it. Both are absolute, and no link is followed. */
export const isInside = (path: string, folder: string): boolean =>
  `${path}/`.startsWith(folder === '/' ? folder : `${folder}/`);
