import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import parseDiff from 'parse-diff';
import { scratchCommit } from '../../../adapters/git/commits.js';
import { readCommits } from '../../../adapters/git/history.js';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { sha256 } from '../../../adapters/store/texts.js';
import { isTestFile } from '../../../adapters/toolchain/file-kinds.js';
import {
  possibleFaults,
  type SeededFault,
  withFault,
} from '../../../domain/calibration/seed-fault.js';
import { notFoundError } from '../../../domain/engine/errors.js';

type Fault = SeededFault & { path: string };

/** A real change, and the faults that could be seeded in the lines that it adds. */
interface Change {
  origin: string;
  description: string;
  base: string;
  tree: string;
  faults: Fault[];
}

export interface Sample {
  origin: string;
  description: string;
  base: string;
  commit: string;
  fault?: Fault;
}

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|c|cc|cpp|cs|swift)$/;
const COMMITS_SEARCHED = 300;
const MOST_LINES = 400;
const MOST_FILES = 15;

/** `tree` with one file replaced, or without it. */
async function treeWith(
  { git }: RepoContext,
  tree: string,
  path: string,
  text?: string,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'liza-sample-'));
  try {
    const scratch = git.withIndex(join(folder, 'index'));
    const [mode] = (await git.run(['--literal-pathspecs', 'ls-tree', tree, '--', path])).split(' ');
    const blob = text && (await git.run(['hash-object', '-w', '--stdin'], { input: text }));
    const input = `${blob ? `${mode} ${blob}` : `0 ${'0'.repeat(tree.length)}`}\t${path}\0`;
    await scratch.run(['read-tree', '--no-sparse-checkout', tree]);
    await scratch.run(['update-index', '-z', '--index-info'], { input });
    return await scratch.run(['write-tree']);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function faultsIn(
  { git, settings }: RepoContext,
  base: string,
  tree: string,
): Promise<Fault[]> {
  const stats = await git.list(['diff-tree', '-r', '-z', '--numstat', '--no-renames', base, tree]);
  const files = stats.map((entry) => entry.split('\t'));
  const size = files.reduce(
    (sum, [added, removed]) => sum + (Number(added) + Number(removed) || 0),
    0,
  );
  if (size > MOST_LINES || files.length > MOST_FILES) return [];

  const faults: Fault[] = [];
  for (const [added, , path = ''] of files) {
    if (!Number(added) || !SOURCE.test(path) || isTestFile(path, settings.config)) continue;
    const patch = await git.run([
      '--literal-pathspecs',
      'diff-tree',
      '-p',
      '-U0',
      base,
      tree,
      '--',
      path,
    ]);
    const lines = parseDiff(patch)
      .flatMap(({ chunks }) => chunks)
      .flatMap(({ newStart, newLines }) =>
        Array.from({ length: newLines }, (_, at) => newStart + at),
      );
    const source = await git.run(['cat-file', 'blob', `${tree}:${path}`]);
    faults.push(...possibleFaults(source, lines).map((fault) => ({ ...fault, path })));
  }
  return faults;
}

/** Recent commits, and where history is short, the adding of one of today's files. */
async function findChanges(place: RepoContext, wanted: number): Promise<Change[]> {
  const { git, settings } = place;
  const tip = `refs/heads/${settings.baseBranch}`;
  const changes: Change[] = [];
  const consider = async (change: Omit<Change, 'faults'>): Promise<void> => {
    const faults = await faultsIn(place, change.base, change.tree);
    if (faults.length) changes.push({ ...change, faults });
  };
  for (const commit of (
    await readCommits(git, '--no-merges', `-${COMMITS_SEARCHED}`, tip)
  ).reverse()) {
    const [base] = commit.parents;
    if (changes.length >= wanted) return changes;
    if (base)
      await consider({
        origin: commit.id,
        description: commit.message.trim(),
        base,
        tree: commit.tree,
      });
  }
  const tree = await git.treeOf(tip);
  const files = await git.list(['ls-tree', '-r', '-z', '--name-only', tree]);
  for (const path of files.filter((file) => SOURCE.test(file)).slice(0, COMMITS_SEARCHED)) {
    if (changes.length >= wanted) break;
    const base = await scratchCommit(git, await treeWith(place, tree, path), []);
    await consider({ origin: path, description: `Add ${path}.`, base, tree });
  }
  return changes;
}

/** Half clean and half faulty, in an order that `seed` fixes. Both kinds are committed alike. */
export async function drawSamples(
  place: RepoContext,
  amount: number,
  seed: number,
): Promise<Sample[]> {
  const { git } = place;
  const changes = await findChanges(place, amount);
  const draw = (key: string): number => parseInt(sha256(`${seed} ${key}`).slice(0, 8), 16);
  const shuffled = <T>(items: T[], key: string): T[] =>
    items
      .map((item, at) => ({ item, rank: draw(`${key} ${at}`) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);

  const pool = shuffled(changes, 'change');
  const samples: Sample[] = [];
  for (let at = 0; at < amount; at += 1) {
    const change = pool[at % pool.length];
    if (!change) {
      throw notFoundError(
        `${place.settings.baseBranch} has no small change to source code in which a fault could be seeded. Commit some code first.`,
      );
    }
    const { faults, tree, ...rest } = change;
    const fault = at < amount / 2 ? faults[draw(`fault ${at}`) % faults.length] : undefined;
    const source =
      fault &&
      (await git.run(['cat-file', 'blob', `${tree}:${fault.path}`], { keepNewline: true }));
    const shown =
      fault && source ? await treeWith(place, tree, fault.path, withFault(source, fault)) : tree;
    samples.push({ ...rest, fault, commit: await scratchCommit(git, shown, [change.base]) });
  }
  return shuffled(samples, 'order');
}
