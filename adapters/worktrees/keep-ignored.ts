import { readFile } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import type { Redactor } from '../secrets/redactor.js';
import type { Git } from '../git/git.js';
import { entryAt } from '../system/paths.js';
import { addByproducts, filesAt, ignoredWork } from './ignored.js';
import { findWorktree, withSite, type Worktree } from '../git/worktree-registry.js';
import type { Checkout } from '../git/worktree-state.js';

const MEGABYTE = 1024 * 1024;
const LARGEST_FILE = 10 * MEGABYTE;
const MOST_BYTES = 50 * MEGABYTE;
const MOST_FILES = 2000;
const FOR_SECRETS =
  /(^|\/)(\.env(\.(?!(example|sample|template)$)[^/]+|rc)?|\.dev\.vars|\.netrc)$|\.(env|p12|pfx|jks|keystore)$/i;

async function inWorktree<T>(
  git: Git,
  path: string,
  work: (worktree: Worktree) => Promise<T>,
): Promise<T | undefined> {
  return withSite(git, path, async (site) => {
    const worktree = await findWorktree(site);
    return worktree && (await entryAt(site.path)) ? work(worktree) : undefined;
  });
}

export const noteSetUp = (git: Git, path: string): Promise<void> =>
  inWorktree(git, path, (worktree) => addByproducts(worktree, { setUpAt: Date.now() + 1 }));

/** What the checks have made in `checkout`, a doer that ran them has made in its `worktree` too. */
export async function noteCheckOutput(
  git: Git,
  worktree: string,
  checkout: { path: string; overlay: string },
): Promise<void> {
  const made = await inWorktree(git, checkout.path, ignoredWork);
  const ofChecks = [...(made?.values() ?? [])].flat().map(({ path }) => path);
  for await (const { path } of filesAt(checkout.overlay, '.', 0)) ofChecks.push(normalize(path));
  if (ofChecks.length) await inWorktree(git, worktree, (one) => addByproducts(one, { ofChecks }));
}

/** The ignored work that a ref may hold, and the rest. A ref can be pushed, so no secret is kept. */
export async function sortIgnored(
  checkout: Checkout,
  isLeftOut: (path: string) => boolean,
  redactor: () => Promise<Redactor>,
): Promise<{ kept: string[]; dropped: string[] }> {
  const [kept, dropped]: [string[], string[]] = [[], []];
  const holdsSecret = async (path: string): Promise<boolean> => {
    const file = join(checkout.path, path);
    if (FOR_SECRETS.test(path)) return true;
    if (!(await entryAt(file))?.isFile()) return false;
    const text = await readFile(file, 'latin1');
    return (await redactor()).find(text).some(({ isDoubtful }) => !isDoubtful);
  };
  let room = MOST_BYTES;
  for (const { path, size } of [...(await ignoredWork(checkout)).values()].flat()) {
    if (isLeftOut(path)) continue;
    const fits = size <= Math.min(room, LARGEST_FILE) && kept.length < MOST_FILES;
    if (fits && !(await holdsSecret(path))) {
      kept.push(path);
      room -= size;
    } else dropped.push(path);
  }
  return { kept, dropped };
}
