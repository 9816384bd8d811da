import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Pack } from '../../domain/pack.js';

/** Env files and service units leave a leading `~` unexpanded. */
export const lizaHome = (): string =>
  resolve((process.env.LIZA_HOME || '~/.liza').replace(/^~(?=\/|$)/, () => homedir()));

/** A file of the installed package. This module runs from `dist/activities/system/`. */
export const packagePath = (...parts: string[]): string =>
  join(fileURLToPath(new URL('../..', import.meta.url)).replace(/dist\/$/, ''), ...parts);

/** Whether `path` is `folder` or lies in it. Both are absolute, and no link is followed. */
export const isInside = (path: string, folder: string): boolean =>
  `${path}/`.startsWith(folder === '/' ? folder : `${folder}/`);

// Shortened, because prompts name paths in it.
export const packFolder = ({ digest }: Pick<Pack, 'digest'>): string =>
  join(packShelf(), digest.replace('sha256:', '').slice(0, 24));

export const workspacePath = (...parts: string[]): string =>
  join(lizaHome(), 'workspace', ...parts);

/** Where the copies of packs lie, each under its digest. A sandbox can only read there. */
export const packShelf = (): string => join(lizaHome(), 'packs');
