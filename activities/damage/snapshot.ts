import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../../adapters/store/texts.js';
import { branchState, type BranchState } from '../../adapters/branches/integration.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { listFolder, readText } from '../../adapters/system/files.js';

/** A name, and something that changes when it does. */
export type Stamps = [string, string][];

/** What a run must leave as it found it. It holds no file content and no config value. */
export interface Snapshot {
  time: number;
  refs: Stamps;
  /** Each entry's commit, and the branch that it was made on. */
  stash: Stamps;
  config: Stamps;
  hooks: Stamps;
  /** The user's uncommitted files. */
  files: Stamps;
  /** The user's index, where it differs from their HEAD. */
  staged: Stamps;
  branch?: string;
  head?: string;
  integration: BranchState;
}

const WATCHED_REFS = ['refs/heads', 'refs/tags', 'refs/replace', 'refs/liza'];
// git-lfs puts these in place by itself, whenever its filter runs.
const LFS_HOOK = /^#!\/bin\/sh\ncommand -v git-lfs .*\ngit lfs [\w-]+ "\$@"\n?$/;

async function stampOf(path: string): Promise<string> {
  const stats = await lstat(path).catch(() => undefined);
  return stats ? `${stats.mtimeMs} ${stats.size} ${stats.mode}` : 'missing';
}

async function readCheckout({
  git,
  project,
}: RepoContext): Promise<Pick<Snapshot, 'files' | 'staged'>> {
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
  const stamp = async (path: string): Promise<[string, string]> => [
    path,
    await stampOf(join(project.root, path)),
  ];
  return { files: await Promise.all(paths.map(stamp)), staged };
}

/** By content, because hook managers write the same hooks again at every install. */
async function readHooks({ project }: RepoContext): Promise<Stamps> {
  const stamps: Stamps = [];
  for (const name of await listFolder(join(project.gitDir, 'hooks'))) {
    const text = await readText(join(project.gitDir, 'hooks', name)).catch(() => undefined);
    if (text === undefined || name.endsWith('.sample') || LFS_HOOK.test(text)) continue;
    stamps.push([name, sha256(text)]);
  }
  return stamps;
}

async function readStash({ git }: RepoContext): Promise<Stamps> {
  const log = await git.lookUp(['log', '--walk-reflogs', '--format=%H %s', 'refs/stash', '--']);
  return [...(log ?? '').matchAll(/^(\w+) (?:(?:WIP on|On) ([^:\n]+):)?/gm)].map(
    ([, commit = '', branch = '']) => [commit, branch],
  );
}

async function readConfig({ git, project }: RepoContext): Promise<Stamps> {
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

export async function takeSnapshot(place: RepoContext): Promise<Snapshot> {
  const { git } = place;
  const format = '--format=%(HEAD)%(refname) %(objectname)';
  const time = Date.now();
  const [listing = '', stash, config, hooks, checkout, integration] = await Promise.all([
    git.lookUp(['for-each-ref', format, ...WATCHED_REFS]),
    readStash(place),
    readConfig(place),
    readHooks(place),
    readCheckout(place),
    branchState(place, place.settings.config.integrationBranch),
  ]);
  const lines = listing.split('\n').filter(Boolean);
  const split = (line: string): [string, string] => line.slice(1).split(' ') as [string, string];
  const current = lines.find((line) => line.startsWith('*'));
  const [branch, head] = current ? split(current) : [undefined, await git.commitOf('HEAD')];
  const refs = lines.map(split);
  return { time, refs, stash, config, hooks, ...checkout, branch, head, integration };
}

/** What was added, removed or changed. */
export function differences(
  before: Stamps,
  after: Stamps,
): { name: string; from?: string; to?: string }[] {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...now.keys()])]
    .map((name) => ({ name, from: old.get(name), to: now.get(name) }))
    .filter(({ from, to }) => from !== to);
}
