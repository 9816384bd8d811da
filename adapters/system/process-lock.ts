import { truncateSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createJson, listFolder, readText, soon, unlessMissing } from './files.js';
import { identify, isAlive, type ProcessIdentity } from './process-identity.js';

// A lock is a folder of numbered claims, and the highest holds it while its process lives.
// Taking over means creating the next number, which only one contender can do; deleting a
// dead holder's file instead would race with whoever had just replaced it.

export type Holder<Details = object> = ProcessIdentity & Details;
export type Release = () => Promise<void>;

const LONG_WAIT_MS = 2000;

const claimsIn = async (folder: string): Promise<number[]> =>
  (await listFolder(folder)).filter((name) => /^[1-9]\d*$/.test(name)).map(Number);

/** A released claim is empty, and one that a crash has damaged has no living holder either. */
function livingHolder<Details>(claim: string): Holder<Details> | undefined {
  let holder: Holder<Details> | null;
  try {
    holder = JSON.parse(claim) as Holder<Details> | null;
  } catch {
    return undefined;
  }
  return holder?.started && isAlive(holder) ? holder : undefined;
}

async function latestClaim<Details>(
  folder: string,
): Promise<{ number: number; holder?: Holder<Details> }> {
  const number = Math.max(0, ...(await claimsIn(folder)));
  if (number === 0) return { number };
  const claim = await readText(join(folder, String(number)));
  // Gone since it was listed: a later holder has tidied it away.
  if (claim === undefined) return latestClaim(folder);
  return { number, holder: livingHolder<Details>(claim) };
}

export const lockHolder = async <Details = object>(
  folder: string,
): Promise<Holder<Details> | undefined> => (await latestClaim<Details>(folder)).holder;

/** Undefined when a living process holds the lock. A holder's death releases it. */
export async function tryLock(folder: string, details: object = {}): Promise<Release | undefined> {
  const { number, holder } = await latestClaim(folder);
  const claim = join(folder, String(number + 1));
  // Not flushed, since no holder outlives a power cut.
  if (holder || !(await createJson(claim, { ...details, ...identify(process.pid) }, false))) {
    return undefined;
  }
  const claims = await claimsIn(folder);
  // A slow contender can recreate a number that a later holder has already tidied away.
  if (claims.some((other) => other > number + 1)) return undefined;
  for (const old of claims.filter((other) => other <= number)) {
    await unlessMissing(soon(() => unlinkSync(join(folder, String(old)))));
  }
  // Emptying a file works on a full disk too, and does not bring back a deleted folder.
  return () => unlessMissing(soon(() => truncateSync(claim)));
}

/** `onLongWait` is told once who holds the lock, so that the caller need not wait in silence. */
export async function withLock<T>(
  folder: string,
  work: () => Promise<T>,
  onLongWait?: (holder: Holder) => void,
): Promise<T> {
  let tellAt = Date.now() + LONG_WAIT_MS;
  let release: Release | undefined;
  while (!(release = await tryLock(folder))) {
    const holder = onLongWait && Date.now() >= tellAt ? await lockHolder(folder) : undefined;
    if (holder) {
      onLongWait?.(holder);
      tellAt = Infinity;
    }
    await sleep(25);
  }
  try {
    return await work();
  } finally {
    await release();
  }
}
