import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createJson, listFolder, readJson, writeJson } from './files.js';
import { identify, isAlive, type ProcessIdentity } from './process-identity.js';

// A lock is a folder of numbered claims, and the highest holds it while its process lives.
// Taking over means creating the next number, which only one contender can do; deleting a
// dead holder's file instead would race with whoever had just replaced it.

export type Holder<Details = object> = ProcessIdentity & Details;
export type Release = () => Promise<void>;

const claimsIn = async (folder: string): Promise<number[]> =>
  (await listFolder(folder)).filter((name) => /^\d+$/.test(name)).map(Number);

async function latestClaim<Details>(
  folder: string,
): Promise<{ number: number; holder?: Holder<Details> }> {
  const number = Math.max(0, ...(await claimsIn(folder)));
  const claim = await readJson<Holder<Details> | null>(join(folder, String(number)));
  return { number, holder: claim && isAlive(claim) ? claim : undefined };
}

export const lockHolder = async <Details = object>(
  folder: string,
): Promise<Holder<Details> | undefined> => (await latestClaim<Details>(folder)).holder;

/** Undefined when a living process holds the lock. A holder's death releases it. */
export async function tryLock(folder: string, details: object = {}): Promise<Release | undefined> {
  const { number, holder } = await latestClaim(folder);
  const claim = join(folder, String(number + 1));
  if (holder || !(await createJson(claim, { ...details, ...identify(process.pid) }))) {
    return undefined;
  }
  const claims = await claimsIn(folder);
  // A slow contender can recreate a number that a later holder has already tidied away.
  if (claims.some((other) => other > number + 1)) return undefined;
  for (const old of claims.filter((other) => other <= number)) {
    await rm(join(folder, String(old)), { force: true });
  }
  return () => writeJson(claim, null);
}

export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  let release: Release | undefined;
  while (!(release = await tryLock(folder))) await sleep(25);
  try {
    return await work();
  } finally {
    await release();
  }
}
