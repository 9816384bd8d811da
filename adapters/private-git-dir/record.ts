import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readJson, unlessMissing } from '../system/files.js';
import type { Checkout } from '../git/worktree-state.js';

// A sandboxed job must not write the refs, stash and config that worktrees share. So it gets a
// git directory of its own, a copy that borrows the objects, and Liza then takes over what it did.

/** While this record exists, the private directory may hold work that exists nowhere else. */
export interface PrivateGitRecord {
  job: string;
  /** The task's branch. Without one, what the job does with git is thrown away. */
  branch?: string;
  /** The rest is as it was at the start, so that only the job's changes are taken over. */
  head: string;
  refs: Refs;
  index?: string;
  operation: Files;
}

export type Refs = Record<string, string>;
/** Contents by path, a byte to a character. */
export type Files = Record<string, string>;

/** What a task's later runs get back, though the user's repository has no place for it. */
export interface KeptRefs {
  refs: Refs;
  stashLog: string;
}

const PLACES = {
  all: 'liza-loan',
  record: 'liza-loan/loan.json',
  privateDir: 'liza-loan/git',
  pointer: 'liza-loan/pointer',
  publicConfig: 'liza-loan/config',
  pack: 'liza-loan/taken',
  belongings: 'liza-belongings.json',
};

export const SPARSE_PATTERNS = 'info/sparse-checkout';

export const placeOf = ({ gitDir }: Checkout, place: keyof typeof PLACES): string =>
  join(gitDir, PLACES[place]);

export const readPrivateGitRecord = (checkout: Checkout): Promise<PrivateGitRecord | undefined> =>
  readJson<PrivateGitRecord>(placeOf(checkout, 'record'));

export async function digestOf(file: string): Promise<string | undefined> {
  const bytes = await unlessMissing(readFile(file));
  return bytes && createHash('sha256').update(bytes).digest('hex');
}

export const refsIn = (listing: string): Refs =>
  Object.fromEntries(
    [...listing.matchAll(/^([0-9a-f]{40,64}) (refs\/\S+)$/gm)].map(([, id = '', name = '']) => [
      name,
      id,
    ]),
  );

/** Oldest first. */
export const stashesIn = (log: string): string[] =>
  [...log.matchAll(/^[0-9a-f]{40,64} ([0-9a-f]{40,64}) /gm)].map(([, commit = '']) => commit);
