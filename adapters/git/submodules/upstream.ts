import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { storedSettings } from '../../records/settings.js';
import { withLock } from '../../system/process-lock.js';
import type { Git } from '../git.js';
import { layoutOf } from '../layout.js';
import { entryAt } from '../../system/paths.js';
import { declaredSubmodules } from './gitmodules.js';

// A fetch carries the user's logins, and an agent can write both `.gitmodules` and a submodule's
// config. So the address comes from the user's config or the base, and the fetch runs in a mirror
// that no job can write.

/** The user's counterpart of a repository: its objects are tried before the network. */
export interface SubmoduleSource {
  root: string;
  gitDirs: string[];
  /** Of a submodule. */
  within?: { parent: SubmoduleSource; name: string };
}

interface Upstream {
  url: string;
  byUser: boolean;
  /** What the base has of this repository. */
  commit?: string;
  mirror?: string;
}

export const FETCH = [
  ...['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--update-shallow'],
  '--no-write-fetch-head',
];

/** A submodule's address may be relative to that of its parent. */
export function absoluteUrl(url: string, parent: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*|[^/]*:)?(.*)$/s.exec(parent) ?? [];
  return host + posix.join(path, url);
}

async function upstreamOf(
  user: Git,
  store: string,
  source: SubmoduleSource,
): Promise<Upstream | undefined> {
  if (!source.within) {
    const branch = (await storedSettings({ store }))?.baseBranch;
    const commit = (branch && (await user.tipOf(branch))) || (await user.commitOf('HEAD'));
    const url = (await user.lookUp(['config', 'remote.origin.url'])) ?? source.root;
    return { url, byUser: true, commit };
  }
  const { parent, name } = source.within;
  const above = await upstreamOf(user, store, parent);
  let [chosen, named, commit]: (string | undefined)[] = [];
  for (const gitDir of [...parent.gitDirs, ...(above?.mirror ? [above.mirror] : [])]) {
    const git = user.pinnedTo(user.cwd, gitDir);
    chosen ??= await git.lookUp(['config', `submodule.${name}.url`]);
    if (named || !above?.commit) continue;
    for (const [path, declared] of await declaredSubmodules(git, above.commit)) {
      if (declared.name !== name || !declared.url) continue;
      named = absoluteUrl(declared.url, above.url);
      commit = await git.lookUp(['rev-parse', '-q', '--verify', `${above.commit}:${path}`]);
    }
  }
  const url = chosen ?? named;
  if (!url) return undefined;
  const mirror = join(
    store,
    'modules',
    createHash('sha256').update(url).digest('hex').slice(0, 16),
  );
  return { url, byUser: Boolean(chosen), commit, mirror };
}

/**
 * The git directory into which `commit` was fetched, and git's complaint if it was not. Undefined
 * if neither the user nor the base gives this submodule an address.
 */
export async function fetchUpstream(
  anywhere: Git,
  source: SubmoduleSource,
  commit: string,
): Promise<{ mirror: string; complaint: string } | undefined> {
  const user = anywhere.at(anywhere.origin);
  const store = join((await layoutOf(user)).commonDir, 'liza');
  const { url = '', byUser, mirror } = (await upstreamOf(user, store, source)) ?? {};
  if (!mirror) return undefined;
  return withLock(`${mirror}.lock`, async () => {
    const git = user.pinnedTo(user.cwd, mirror);
    if (!(await entryAt(mirror)) || !(await git.lookUp(['config', 'remote.origin.url']))) {
      const format = `--object-format=${commit.length === 64 ? 'sha256' : 'sha1'}`;
      await user.run(['init', '--quiet', '--bare', '--template=', format, mirror]);
      await git.run(['config', '--', 'remote.origin.url', url]);
    }
    const pin = `refs/pins/${commit}`;
    if (await git.commitOf(pin)) return { mirror, complaint: '' };
    // As in git itself, an address that only .gitmodules gives may not use every protocol.
    const options = { env: { GIT_PROTOCOL_FROM_USER: byUser ? '1' : '0' } };
    const { exitCode, stderr } = await git.attempt([...FETCH, 'origin', commit], options);
    // Some servers give out a commit only by way of a branch.
    if (exitCode) await git.attempt([...FETCH, 'origin', '+refs/heads/*:refs/remotes/*'], options);
    await git.attempt(['update-ref', pin, commit]);
    return { mirror, complaint: stderr };
  });
}
