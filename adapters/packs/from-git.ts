import { execa } from 'execa';
import { gitError } from '../../domain/engine/errors.js';
import type { PackSource } from '../../domain/pack.js';
import { quoted } from '../../domain/wording.js';
import { Git } from '../git/git.js';
import { neutralEnvironment } from '../system/environment.js';
import { pathOfEntry } from '../system/paths.js';
import {
  Contents,
  isLeftOut,
  MOST_BYTES,
  notAFile,
  packFault,
  type PackFiles,
} from './contents.js';

type GitSource = Extract<PackSource, { kind: 'git' }>;

const TRANSPORTS = { env: { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' } };

async function fetchCommit(git: Git, { url, ref }: GitSource, pin?: string): Promise<string> {
  const fetch = (wanted: string, ...flags: string[]): ReturnType<Git['attempt']> =>
    git.attempt(['fetch', '--quiet', '--no-tags', ...flags, '--', url, wanted], TRANSPORTS);
  const shallow = await fetch(pin ?? ref, '--depth=1');
  // Some servers give no shallow history, or no commit by its id.
  const { exitCode, stderr } = shallow.exitCode ? await fetch(ref) : shallow;
  const commit = exitCode ? undefined : await git.commitOf(pin ?? 'FETCH_HEAD');
  if (commit) return commit;
  const cause = stderr.trim().split('\n')[0] || 'there is no such commit';
  throw gitError(
    `git could not fetch ${pin ?? ref} (${cause}). Check the URL, the ref and your access. Write a commit's id whole.`,
  );
}

/** Straight from the objects: a checkout would run the filters that the pack's attributes name. */
async function blobsOf({ cwd }: Git, ids: string[]): Promise<Buffer> {
  const { stdout } = await execa('git', ['-C', cwd, 'cat-file', '--batch='], {
    env: { ...neutralEnvironment(), GIT_DIR: cwd },
    extendEnv: false,
    input: ids.map((id) => `${id}\n`).join(''),
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: 2 * MOST_BYTES,
  });
  return Buffer.from(stdout);
}

export async function filesInGit(
  source: GitSource,
  pin: string | undefined,
  scratch: { folder: string; timeoutMs: number },
): Promise<{ files: PackFiles; pin: string }> {
  const git = new Git(scratch.folder, scratch.timeoutMs, { GIT_DIR: scratch.folder });
  await git.run(['init', '--quiet', '--bare', '--template=']);
  const commit = await fetchCommit(git, source, pin);
  const listing = await git.lookUp(['ls-tree', '-r', '-l', '-z', `${commit}:${source.path}`]);
  if (listing === undefined) throw packFault(`It has no folder ${quoted(source.path)}. Check it.`);

  const contents = new Contents();
  const entries = listing.split('\0').flatMap((line) => {
    const [path, [mode = '', type, id = '', size]] = [pathOfEntry(line), line.split(/\s+/)];
    if (!line || isLeftOut(path)) return [];
    if (type !== 'blob') throw notAFile(path);
    contents.admit(path, Number(size));
    return { path, mode, id, size: Number(size) };
  });
  const blobs = await blobsOf(
    git,
    entries.map(({ id }) => id),
  );
  let at = 0;
  for (const { path, mode, size } of entries) {
    // Each blob stands between two newlines.
    const bytes = blobs.subarray(at + 1, at + 1 + size);
    at += size + 2;
    if (mode === '120000') contents.addLink(path, bytes.toString());
    else contents.addFile(path, bytes, parseInt(mode, 8));
  }
  return { files: contents.finish(), pin: commit };
}
