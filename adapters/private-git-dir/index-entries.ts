import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../git/git.js';
import { pathOfEntry } from '../system/paths.js';
import { clearLocks, type Checkout } from '../git/worktree-state.js';
import { placeOf, SPARSE_PATTERNS } from './record.js';

// Quoted, a name that is not UTF-8 survives the trip.
const LIST = ['-c', 'core.quotePath=true', 'ls-files', '--stage', '-t'];

const entriesOf = async (git: Git): Promise<string[] | undefined> =>
  (await git.lookUp(LIST))?.split('\n').filter(Boolean);

const asInput = (lines: string[]): { input: string } => ({
  input: lines.map((line) => `${line}\n`).join(''),
});

/** Entry by entry, because git refuses a path like `../x` only as it enters an index. */
export async function takeIndex(checkout: Checkout, files: string[]): Promise<void> {
  const { git, gitDir } = checkout;
  const privateDir = placeOf(checkout, 'privateDir');
  const [ours, theirs] = await Promise.all(
    [git, git.withIndex(join(privateDir, 'index'))].map(entriesOf),
  );
  if (!ours || !theirs) return;
  const onlyIn = (these: string[], others: Set<string>): string[] =>
    these.filter((entry) => !others.has(entry));
  const differing = [...onlyIn(ours, new Set(theirs)), ...onlyIn(theirs, new Set(ours))];
  if (!differing.length) return;
  const changed = new Set(differing.map(pathOfEntry));
  const noObject = '0'.repeat(differing[0]?.split(' ')[2]?.length ?? 0);
  const added = theirs.filter((entry) => changed.has(pathOfEntry(entry)));

  await clearLocks(checkout);
  const removals = [...changed].map((path) => `0 ${noObject}\t${path}`);
  const additions = added.map((entry) => entry.slice(2));
  await git.attempt(['update-index', '--index-info'], asInput([...removals, ...additions]));
  // Or the files that a sparse checkout left out would pass for deleted.
  const skipped = added.filter((entry) => entry.startsWith('S')).map(pathOfEntry);
  if (!skipped.length) return;
  await git.attempt(['update-index', '--skip-worktree', '--stdin'], asInput(skipped));
  if (files.includes(SPARSE_PATTERNS)) {
    await cp(join(privateDir, SPARSE_PATTERNS), join(gitDir, SPARSE_PATTERNS));
  }
}
