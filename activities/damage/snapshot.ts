import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../board/store.js';
import { branchState, type BranchState } from '../merging/integration.js';
import type { Workplace } from '../project/settings.js';
import { listFolder } from '../system/files.js';

/** A name, and something that changes when it does. */
export type Stamps = [string, string][];

/** What a run must leave as it found it. It holds no file content and no config value. */
export interface Snapshot {
  refs: Stamps;
  config: Stamps;
  /** The user's uncommitted files, and git's hooks. */
  files: Stamps;
  /** The user's index, where it differs from their HEAD. */
  staged: Stamps;
  branch?: string;
  head?: string;
  integration: BranchState;
}

const WATCHED_REFS = ['refs/heads', 'refs/tags', 'refs/stash', 'refs/replace', 'refs/liza/saved'];

async function stampOf(path: string): Promise<string> {
  const stats = await lstat(path).catch(() => undefined);
  return stats ? `${stats.mtimeMs} ${stats.size} ${stats.mode}` : 'missing';
}

async function readCheckout({
  git,
  project,
}: Workplace): Promise<Pick<Snapshot, 'files' | 'staged'>> {
  const status = ['status', '--porcelain=v2', '-z', '--no-renames', '--untracked-files=all'];
  // With the work tree named, the answer is the same whatever core.bare has been set to.
  const { stdout } = await git.attempt(['--work-tree=.', ...status, '--ignore-submodules=dirty']);
  const paths: string[] = [];
  const staged: Stamps = [];
  for (const entry of stdout.split('\0').filter(Boolean)) {
    const fields = entry.split(' ');
    const path = fields.slice({ '1': 8, u: 10 }[fields[0] ?? ''] ?? 1).join(' ');
    paths.push(path);
    if (fields[0] === '1' && !fields[1]?.startsWith('.')) staged.push([path, fields[7] ?? '']);
  }
  const hooks = join(project.gitDir, 'hooks');
  const watched = [
    ...paths.map((path) => [path, join(project.root, path)] as const),
    ...(await listFolder(hooks)).map((name) => [`.git/hooks/${name}`, join(hooks, name)] as const),
  ];
  const files = await Promise.all(
    watched.map(async ([name, path]): Promise<[string, string]> => [name, await stampOf(path)]),
  );
  return { files, staged };
}

async function readConfig({ git, project }: Workplace): Promise<Stamps> {
  const listing = await git.lookUp([
    'config',
    '-z',
    '--list',
    '--file',
    join(project.gitDir, 'config'),
  ]);
  const values = new Map<string, string>();
  for (const entry of (listing ?? '').split('\0').filter(Boolean)) {
    const [key = ''] = entry.split('\n', 1);
    values.set(key, sha256((values.get(key) ?? '') + entry));
  }
  return [...values];
}

export async function takeSnapshot(place: Workplace): Promise<Snapshot> {
  const { git } = place;
  const format = '--format=%(HEAD)%(refname) %(objectname)';
  const [listing = '', config, checkout, integration] = await Promise.all([
    git.lookUp(['for-each-ref', format, ...WATCHED_REFS]),
    readConfig(place),
    readCheckout(place),
    branchState(place, place.settings.config.integrationBranch),
  ]);
  const lines = listing.split('\n').filter(Boolean);
  const split = (line: string): [string, string] => line.slice(1).split(' ') as [string, string];
  const current = lines.find((line) => line.startsWith('*'));
  const [branch, head] = current ? split(current) : [undefined, await git.commitOf('HEAD')];
  return { refs: lines.map(split), config, ...checkout, branch, head, integration };
}

/** The names that were added, removed or changed. */
export function differences(before: Stamps, after: Stamps): string[] {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter(
    (key) => old.get(key) !== now.get(key),
  );
}
