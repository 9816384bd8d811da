import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readText, writeText } from '../../system/files.js';
import { isInside } from '../../system/places.js';
import { configEntries, configText } from '../config-entries.js';
import type { Git } from '../git.js';
import { layoutOf } from '../layout.js';
import { entryAt, keepPlainFiles, pathOfEntry, removePath } from '../../system/paths.js';

// A submodule's git directory lies in the checkout, where an agent writes. Liza's git reads it,
// even for a `git add` in the parent, and its config could name a program to run.

const HARMLESS_CONFIG = new RegExp(
  '^(core\\.(repositoryformatversion|filemode|symlinks|ignorecase|precomposeunicode|logallrefupdates)' +
    '|extensions\\.(objectformat|refstorage)|user\\.(name|email)|lfs\\.(storage|repositoryformatversion)' +
    '|(remote|submodule)\\..+\\.(url|fetch|active)|branch\\..+\\.(remote|merge))$',
);
const LEAVES_CHECKOUT = /^\/|(^|\/)(\.\.|\.git)(\/|$)/i;

const resolved = (path: string): Promise<string | undefined> =>
  realpath(path).catch(() => undefined);

/** False if a symbolic link leads there, since that could be any folder of the user's. */
export const isRealFolder = async (path: string): Promise<boolean> =>
  (await resolved(path)) === path;

/** The git directory that a folder's `.git` file names, if it exists. */
export async function pointedAt(folder: string): Promise<string | undefined> {
  if (!(await entryAt(join(folder, '.git')))?.isFile()) return undefined;
  const target = /^gitdir: ([^\r\n\0]+)[\r\n]*$/.exec((await readText(join(folder, '.git'))) ?? '');
  // Not by `resolve`, which would take `link/..` for `.` where git does not.
  return target?.[1] && resolved(target[1].startsWith('/') ? target[1] : `${folder}/${target[1]}`);
}

async function cleanGitDir(top: Git, gitDir: string): Promise<void> {
  await keepPlainFiles(gitDir);
  await removePath(join(gitDir, 'commondir'));
  const file = join(gitDir, 'config');
  const entries = await configEntries(top, '--no-includes', '--file', file);
  const harmless = entries.filter(
    ([key, value]) => HARMLESS_CONFIG.test(key) || `${key} ${value}` === 'core.bare false',
  );
  if (harmless.length < entries.length) await writeText(file, configText(harmless));
}

async function disarm(top: Git, root: string, folder: string): Promise<void> {
  const dotGit = join(folder, '.git');
  const entry = (await isRealFolder(folder)) && (await entryAt(dotGit));
  if (!entry) return;
  const gitDir = entry.isDirectory() ? dotGit : await pointedAt(folder);
  if (gitDir && isInside(gitDir, root) && /\/\.git(\/|$)/.test(gitDir.slice(root.length))) {
    await cleanGitDir(top, gitDir);
  } else if (!gitDir || !isInside(gitDir, join((await layoutOf(top)).gitDir, 'modules'))) {
    return removePath(dotGit);
  }

  const git = top.pinnedTo(folder, gitDir);
  const entries = ((await git.lookUp(['ls-files', '--stage', '-z'])) ?? '').split('\0');
  // Git checks a path as it enters an index, and trusts it from then on.
  if (entries.some((line) => LEAVES_CHECKOUT.test(pathOfEntry(line)))) {
    return removePath(join(gitDir, 'index'));
  }
  for (const line of entries.filter((it) => it.startsWith('160000 '))) {
    await disarm(top, root, resolve(folder, pathOfEntry(line)));
  }
}

/** Makes the repositories at these paths of `git`'s checkout, and those in them, safe to open. */
export async function disarmSubmodules(git: Git, gitlinks: { path: string }[]): Promise<void> {
  if (!gitlinks.length) return;
  const root = await realpath(git.cwd);
  for (const { path } of gitlinks) await disarm(git, root, join(root, path));
}
