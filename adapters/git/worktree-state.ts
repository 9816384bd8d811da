import { join } from 'node:path';
import { listFolder, readText } from '../system/files.js';
import { type Git, pathInput } from './git.js';
import { entryAt, foldersHolding, removePath } from '../system/paths.js';

// What git commands leave behind in a worktree's private git directory.

export interface Checkout {
  git: Git;
  path: string;
  gitDir: string;
}

/** Holds the tree that a merge of Liza's is writing out, until it has finished. */
export const MERGE_IN_FLIGHT = 'liza-merge';

/** Holds the state of an operation that a sandboxed job left unfinished. */
export const LENT_OPERATION = 'liza-operation.json';

export const OPERATION_STATE =
  /^(MERGE_|BISECT_|(CHERRY_PICK|REVERT|REBASE)_HEAD$|AUTO_MERGE$|SQUASH_MSG$|rebase-|sequencer$)/;

const OPERATION_REFS = ['CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'MERGE_AUTOSTASH'];

async function removeEntries(folder: string, matches: (name: string) => boolean): Promise<void> {
  for (const name of (await listFolder(folder)).filter(matches)) {
    await removePath(join(folder, name));
  }
}

/** Only for a checkout in which nothing is running. */
export async function clearLocks({ gitDir }: Checkout): Promise<void> {
  for (const folder of [gitDir, join(gitDir, 'reftable')])
    await removeEntries(folder, (name) => name.endsWith('.lock'));
}

/** The parts of an operation's state that are refs. Only a reftable keeps those apart from its files. */
export async function stateInReftable({ git, gitDir }: Checkout): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  if (!(await entryAt(join(gitDir, 'reftable')))) return found;
  for (const ref of OPERATION_REFS) {
    const id = await git.lookUp(['rev-parse', '-q', '--verify', ref]);
    if (id) found.set(ref, id);
  }
  return found;
}

/** Forgets a merge, rebase, cherry-pick, revert, am or bisect. Files and refs stay as they are. */
export async function forgetOperations(checkout: Checkout): Promise<void> {
  for (const ref of (await stateInReftable(checkout)).keys())
    await checkout.git.run(['update-ref', '--no-deref', '-d', ref]);
  await removeEntries(
    checkout.gitDir,
    (name) => OPERATION_STATE.test(name) || [MERGE_IN_FLIGHT, LENT_OPERATION].includes(name),
  );
}

async function commitsIn({ gitDir }: Checkout, ...files: string[]): Promise<string[]> {
  const texts = await Promise.all(files.map((file) => readText(join(gitDir, file))));
  return texts.join('\n').match(/^[0-9a-f]{40,64}$/gm) ?? [];
}

export const mergeHeads = (checkout: Checkout): Promise<string[]> =>
  commitsIn(checkout, 'MERGE_HEAD');

/** Work that an unfinished operation has set aside, and that no ref may hold. */
export async function commitsSetAside(checkout: Checkout): Promise<string[]> {
  const ofRebase = ['merge', 'apply'].flatMap((kind) => [
    `rebase-${kind}/autostash`,
    `rebase-${kind}/orig-head`,
  ]);
  const commits = await commitsIn(checkout, 'MERGE_AUTOSTASH', ...ofRebase);
  const stashed = (await stateInReftable(checkout)).get('MERGE_AUTOSTASH');
  return stashed ? [stashed, ...commits] : commits;
}

/** Files that git was told not to look at. */
export async function hiddenFiles(git: Git): Promise<string[]> {
  const entries = await git.list(['ls-files', '-v', '-z']);
  return entries.filter((entry) => /^[a-zS]/.test(entry)).map((entry) => entry.slice(2));
}

/** Makes git see every file again, and ends a sparse checkout in this worktree alone. */
export async function revealFiles({ git, path, gitDir }: Checkout): Promise<void> {
  const patterns = join(gitDir, 'info/sparse-checkout');
  if (await entryAt(patterns)) {
    // What the patterns left out was not deleted by anyone, so it comes back.
    const absent = [];
    for (const entry of await git.list(['ls-files', '-t', '-z'])) {
      const file = entry.slice(2);
      if (entry.startsWith('S') && !(await entryAt(join(path, file)))) absent.push(file);
    }
    const restore = ['checkout-index', '--ignore-skip-worktree-bits', '-z', '--stdin'];
    await git.run(restore, pathInput(absent));
    await removePath(patterns);
  }
  const config = join(gitDir, 'config.worktree');
  if (/sparse/i.test((await readText(config)) ?? '')) {
    for (const key of ['core.sparseCheckout', 'core.sparseCheckoutCone', 'index.sparse']) {
      await git.attempt(['config', '--file', config, '--unset-all', key]);
    }
  }
  const hidden = await hiddenFiles(git);
  for (const flag of hidden.length ? ['--no-assume-unchanged', '--no-skip-worktree'] : []) {
    await git.run(['update-index', flag, '-z', '--stdin'], pathInput(hidden));
  }
}

/** Folders of tracked files that were given a `.git`: no git command reports or cleans those. */
export async function repositoriesAmong(root: string, tracked: string[]): Promise<string[]> {
  const found = [];
  for (const folder of foldersHolding(tracked)) {
    if (await entryAt(join(root, folder, '.git'))) found.push(folder);
  }
  return found;
}

/** Leaves HEAD detached at `commit`, and no file but the commit's. */
export async function forceCheckout(checkout: Checkout, commit: string): Promise<void> {
  const { git, path } = checkout;
  const clean = (): Promise<string> => git.run(['clean', '-ffdxq']);
  await clearLocks(checkout);
  await forgetOperations(checkout);
  await git.run(['update-ref', '--no-deref', 'HEAD', commit]);
  await revealFiles(checkout);
  // Before as well as after, because a stray .gitattributes changes what is written.
  await clean();
  await git.run(['read-tree', '--reset', '-u', commit]);
  for (const folder of await repositoriesAmong(path, await git.list(['ls-files', '-z']))) {
    await removePath(join(path, folder, '.git'));
  }
  await clean();
}
