import { closeSync, existsSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isInside } from '../system/places.js';
import { realPlace } from './rules.js';

export type Environment = Record<string, string | undefined>;

export const hasMounts = process.platform !== 'darwin';

export const homeIn = (env: Environment): string => env.HOME || homedir();

const XDG = { CONFIG: '.config', CACHE: '.cache', DATA: '.local/share' };

export const xdgIn = (env: Environment, kind: keyof typeof XDG): string =>
  env[`XDG_${kind}_HOME`] || join(homeIn(env), XDG[kind]);

/** A path from the home folder. `.config`, `.cache` and `.local/share` follow their variables. */
export function inHome(env: Environment, path: string): string {
  const kind = (Object.keys(XDG) as (keyof typeof XDG)[]).find((it) => isInside(path, XDG[it]));
  return kind ? xdgIn(env, kind) + path.slice(XDG[kind].length) : join(homeIn(env), path);
}

export const tempFolders = (): string[] => ['/tmp', '/var/tmp', tmpdir()];

/** The folders that hold much besides any one tool, and so are never shown unasked. */
export function widePlaces(env: Environment, ...more: string[]): string[] {
  const general = [...Object.values(XDG), 'Library/Caches', 'Library/Application Support'];
  const personal = ['Desktop', 'Documents', 'Downloads'];
  const wide = [...general, ...personal].map((path) => inHome(env, path));
  return [homeIn(env), ...wide, ...tempFolders(), ...more].map(realPlace);
}

/** Tells those folders, and all above them. */
export function wideTest(env: Environment, ...more: string[]): (path: string) => boolean {
  const places = widePlaces(env, ...more);
  return (path) => {
    const real = realPlace(path);
    return places.some((place) => isInside(place, real));
  };
}

/** A path of the config, which may begin with `~` or a variable. Undefined if that is not set. */
export function expandPath(path: string, env: Environment, root: string): string | undefined {
  const [start = '', name] = /^(?:~|\$\{?(\w+)\}?)(?=\/|$)/.exec(path) ?? [];
  if (!start) return resolve(root, path);
  const value = name ? env[name] : homeIn(env);
  return value ? resolve(root, value + path.slice(start.length)) : undefined;
}

/** Only what exists can be mounted. A name with an ending such as `.json` is taken for a file. */
export function ensureExists(path: string): void {
  if (existsSync(path)) return;
  try {
    const isFile = /\.(jsonc?|jsonl|toml|ya?ml|md|txt|log|env|lock|db|sqlite)$/.test(path);
    mkdirSync(isFile ? dirname(path) : path, { recursive: true, mode: 0o700 });
    if (!isFile) return;
    const file = openSync(path, 'wx', 0o600);
    if (/\.jsonc?$/.test(path)) writeSync(file, '{}\n');
    closeSync(file);
  } catch {
    // Where Liza cannot make it, the job could not have either.
  }
}
