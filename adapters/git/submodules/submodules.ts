import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { gitError } from '../../../domain/engine/errors.js';
import { shellWord } from '../../../domain/engine/text.js';
import { listFolder } from '../../system/files.js';
import { entryAt, namePaths, pathOfEntry, removePath } from '../../system/paths.js';
import type { Git } from '../git.js';
import { type Checkout, clearLocks, forceCheckout, revealFiles } from '../worktree-state.js';
import { disarmSubmodules, isRealFolder } from './disarm.js';
import { declaredSubmodules, type SubmoduleEntry } from './gitmodules.js';
import { absoluteUrl, FETCH, fetchUpstream, type SubmoduleSource } from './upstream.js';

// Each submodule of a worktree is a repository of its own, with `.git` inside its folder, so it
// survives a move. `git submodule update` would write the shared config and need the network.

interface Gitlink {
  path: string;
  commit: string;
}

/** Commits that Liza put in a submodule. They exist elsewhere, pushed or not. */
const PINS = 'refs/liza/pins';

export async function gitlinksIn(git: Git): Promise<Gitlink[]> {
  return (await git.list(['ls-files', '--stage', '-z']))
    .filter((entry) => entry.startsWith('160000 '))
    .map((entry) => ({ path: pathOfEntry(entry), commit: entry.split(' ')[1] ?? '' }));
}

export function submoduleAt(parent: Checkout, folder: string): Checkout {
  const path = join(parent.path, folder);
  const gitDir = join(path, '.git');
  return { git: parent.git.pinnedTo(path, gitDir), path, gitDir };
}

/** For the doer's own git. Liza never fetches from it. */
async function urlOf(parent: Git, source: SubmoduleSource, { name, url = '' }: SubmoduleEntry) {
  const chosen = await parent.lookUp(['config', `submodule.${name}.url`]);
  return (
    chosen ??
    absoluteUrl(url, (await parent.lookUp(['config', 'remote.origin.url'])) ?? source.root)
  );
}

/** Returns why it could not. */
async function fetchPin(
  git: Git,
  commit: string,
  from: SubmoduleSource,
): Promise<string | undefined> {
  const local = { env: { GIT_ALLOW_PROTOCOL: 'file' } };
  const takeFrom = async (gitDir: string): Promise<boolean> =>
    (await git.attempt([...FETCH, '--', gitDir, commit], local)).exitCode === 0;
  for (const gitDir of from.gitDirs) if (await takeFrom(gitDir)) return undefined;
  const fetched = await fetchUpstream(git, from, commit);
  if (!fetched) {
    const setting = shellWord(`submodule.${from.within?.name}.url`);
    return (
      'Your base names no address for it, and Liza takes your logins to no other. If you trust ' +
      `the one in .gitmodules, run \`git config ${setting} URL\` in ${from.within?.parent.root}.`
    );
  }
  if (await takeFrom(fetched.mirror)) return undefined;
  return (
    'Neither your checkout nor its remote could supply that. Run `git submodule update --init ' +
    `--recursive\` in your checkout, or push that commit. ${fetched.complaint.trim()}`
  );
}

async function sourceOf(
  parent: SubmoduleSource,
  path: string,
  name: string,
): Promise<SubmoduleSource> {
  const root = join(parent.root, path);
  const places = [join(root, '.git'), ...parent.gitDirs.map((dir) => join(dir, 'modules', name))];
  const gitDirs = [];
  for (const place of new Set(places)) if (await entryAt(place)) gitDirs.push(place);
  return { root, gitDirs, within: { parent, name } };
}

/** Brings each submodule to its pin. With `wipes`, all else in them is wiped, as in a check. */
export async function populateSubmodules(
  parent: Checkout,
  source: SubmoduleSource,
  wipes = false,
): Promise<void> {
  const gitlinks = await gitlinksIn(parent.git);
  if (!gitlinks.length) return;
  await disarmSubmodules(parent.git, gitlinks);
  const declared = await declaredSubmodules(parent.git);
  for (const { path, commit } of gitlinks) {
    const declaration = declared.get(path);
    const submodule = submoduleAt(parent, path);
    const { git, gitDir } = submodule;
    if ((await entryAt(submodule.path)) && !(await isRealFolder(submodule.path))) continue;
    if (!declaration || declaration.update === 'none') {
      if (wipes) await removePath(submodule.path);
      await mkdir(submodule.path, { recursive: true });
      continue;
    }
    const from = await sourceOf(source, path, declaration.name);
    // A `.git` file could lead to the user's own submodule, which a wipe must not reach.
    if (wipes && !((await entryAt(gitDir))?.isDirectory() && (await git.commitOf('HEAD')))) {
      await removePath(gitDir);
    }
    await clearLocks(submodule);
    if (!(await git.commitOf(commit))) {
      if (!(await git.commitOf('HEAD')))
        await initialise(submodule, commit, await urlOf(parent.git, source, declaration));
      const obstacle = await fetchPin(git, commit, from);
      if (obstacle) {
        const message = `The submodule ${namePaths([path])} is pinned to ${commit}. ${obstacle}`;
        throw gitError(message);
      }
    }
    await git.run(['update-ref', `${PINS}/${commit}`, commit]);
    await borrowLfsFiles(submodule, from);
    const lfsSource = from.gitDirs[0] ?? (await fetchUpstream(git, from, commit))?.mirror;
    const writer = lfsSource ? git.withLfsOf(lfsSource) : git;
    if (wipes) {
      await forceCheckout({ ...submodule, git: writer }, commit);
    } else {
      await writer.run(['read-tree', '--reset', '-u', commit]);
      await git.run(['update-ref', '--no-deref', 'HEAD', commit]);
    }
    await populateSubmodules(submodule, from, wipes);
  }
}

async function initialise({ git, path }: Checkout, commit: string, url: string): Promise<void> {
  await mkdir(path, { recursive: true });
  const format = commit.length === 64 ? 'sha256' : 'sha1';
  await git.at(path).run(['init', '--quiet', '--template=', `--object-format=${format}`]);
  await git.run(['config', '--', 'remote.origin.url', url]);
  await git.run(['config', 'remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*']);
}

async function borrowLfsFiles({ git }: Checkout, { gitDirs }: SubmoduleSource): Promise<void> {
  for (const store of gitDirs.map((gitDir) => join(gitDir, 'lfs'))) {
    if (await entryAt(store)) return void (await git.run(['config', 'lfs.storage', store]));
  }
}

/**
 * What in this submodule exists nowhere else. `scope` says whether only the checked-out commit
 * matters, or its branches and stash too.
 */
export async function workInSubmodule(
  submodule: Checkout,
  scope: 'checked-out' | 'all',
  isJunk: (path: string) => boolean,
): Promise<string | undefined> {
  const { git, path } = submodule;
  if (!(await listFolder(path)).length) return undefined;
  if (!(await isRealFolder(path))) return 'a symbolic link in its place';
  if (!(await git.commitOf('HEAD'))) return 'files that no repository holds';

  await clearLocks(submodule);
  await revealFiles(submodule);
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty'];
  const changes = await git.list([...status, '--untracked-files=all']);
  if (changes.some((change) => !change.startsWith('??') || !isJunk(change.slice(3)))) {
    return 'uncommitted edits';
  }
  const heads = scope === 'all' ? ['HEAD', '--branches', '--glob=refs/stas[h]'] : ['HEAD'];
  if (await git.run(['rev-list', '-1', ...heads, '--not', '--remotes', `--glob=${PINS}`, '--'])) {
    return 'commits that are not pushed';
  }
  for (const inner of await gitlinksIn(git)) {
    const work = await workInSubmodule(submoduleAt(submodule, inner.path), scope, (file) =>
      isJunk(`${inner.path}/${file}`),
    );
    if (work) return `${work} (in ${namePaths([inner.path])})`;
  }
  return undefined;
}
