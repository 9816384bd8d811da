import {
  accessSync,
  constants,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from '../../../adapters/system/places.js';

/** Why a file stays as it is: the cause, then the fix. The rest of the set-up goes on. */
export class LeftAlone extends Error {}

const MOST_BYTES = 4 * 1024 * 1024;

export function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

export const entryAt = (path: string): Stats | undefined => attempt(() => lstatSync(path));
export const linkAt = (path: string): string | undefined => attempt(() => readlinkSync(path));
export const namesIn = (path: string): string[] => attempt(() => readdirSync(path).sort()) ?? [];
export const bytesAt = (path: string): Buffer | undefined =>
  entryAt(path)?.isFile() ? attempt(() => readFileSync(path)) : undefined;
export const isWritable = (path: string): boolean =>
  attempt(() => (accessSync(path, constants.W_OK), true)) ?? false;

export const inResolvedFolder = (path: string): string =>
  join(resolved(dirname(path)), basename(path));

/** Where a link points, whether or not anything is there. */
export function destinationOf(path: string): string | undefined {
  const target = linkAt(path);
  return target === undefined ? undefined : resolved(resolve(resolved(dirname(path)), target));
}

export function withTilde(path: string): string {
  const home = [homedir(), resolved(homedir())].find((it) => it !== '/' && isInside(path, it));
  return home ? `~${path.slice(home.length)}` : path;
}

/** A person's file, with its BOM and line ends, so that writing it back changes no byte. */
export function exactText(path: string): string | undefined {
  const entry = entryAt(path);
  if (!entry) return undefined;
  if (entry.isSymbolicLink()) throw new LeftAlone('it is a link that leads to no file. Mend it');
  if (!entry.isFile()) throw new LeftAlone('it is not a file. Put a file at that path');
  if (entry.size > MOST_BYTES) throw new LeftAlone('it is larger than 4 MB. Shorten it');
  const bytes = bytesAt(path);
  if (!bytes) throw new LeftAlone('it cannot be read. Give your user read access');
  const text = bytes.toString();
  if (text.includes('\0') || !bytes.equals(Buffer.from(text))) {
    throw new LeftAlone('it is not UTF-8 text. Save it as UTF-8');
  }
  return text;
}

/** With every link followed, as far as the path exists. */
export const resolved = (path: string): string =>
  attempt(() => realpathSync(path)) ?? inResolvedFolder(path);
