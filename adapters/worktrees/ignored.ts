import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readText, writeJson } from '../system/files.js';
import { entryAt } from '../system/paths.js';
import type { Checkout } from '../git/worktree-state.js';

// An ignore rule for build output can also catch a file that someone wrote, such as docs/build/.

export interface IgnoredFile {
  path: string;
  size: number;
}

/** Which of a worktree's ignored files are nobody's work. It lies in its git directory. */
interface Byproducts {
  /** When set-up ended. What has not changed since is set-up's. */
  setUpAt?: number;
  /** What the checks made in a checkout of their own. */
  ofChecks?: string[];
}

const TOOLS_FOLDER =
  /^(node_modules|__pycache__|.*\.egg-info|\.(venv|tox|nox|hypothesis|\w+_cache|aider\..*|cache|yarn|pnpm-store|next|nuxt|svelte-kit|astro|turbo|parcel-cache|nyc_output|gradle|terraform))$/;
const TOOLS_FILE =
  /\.(py[co]|o|obj|class|tsbuildinfo|swp)$|^\.(DS_Store|coverage|eslintcache|pnp\..*|aider\..*)$/;
/** A tool leaves one of these in a folder that is all its own. */
const TOOLS_MARK = /^(CACHEDIR\.TAG|pyvenv\.cfg|CMakeCache\.txt|lcov\.info|\.git)$/;

const fileOf = ({ gitDir }: Checkout): string => join(gitDir, 'liza-byproducts.json');

/** Without the record, more is kept than need be. */
async function byproductsOf(checkout: Checkout): Promise<Byproducts> {
  try {
    return JSON.parse((await readText(fileOf(checkout))) ?? '{}') as Byproducts;
  } catch {
    return {};
  }
}

export const addByproducts = async (checkout: Checkout, more: Byproducts): Promise<void> =>
  writeJson(fileOf(checkout), { ...(await byproductsOf(checkout)), ...more });

/** The files under `path` that no well-known tool made, and that changed after `since`. */
export async function* filesAt(
  root: string,
  path: string,
  since: number,
): AsyncGenerator<IgnoredFile> {
  const stats = await entryAt(join(root, path));
  if (stats?.isFile() || stats?.isSymbolicLink()) {
    const isTools = TOOLS_FILE.test(basename(path)) || TOOLS_FOLDER.test(basename(path));
    if (!isTools && stats.ctimeMs > since) yield { path, size: stats.size };
  } else if (stats?.isDirectory() && !TOOLS_FOLDER.test(basename(path))) {
    const names = await readdir(join(root, path)).catch(() => []);
    if (names.some((name) => TOOLS_MARK.test(name))) return;
    for (const name of names) yield* filesAt(root, `${path}/${name}`, since);
  }
}

/**
 * The ignored files that neither set-up, a check nor a well-known tool made. They come in groups,
 * one for each file or folder that git names, the smallest first: those are likeliest to be work.
 */
export async function ignoredWork(checkout: Checkout): Promise<Map<string, IgnoredFile[]>> {
  const { setUpAt = 0, ofChecks } = await byproductsOf(checkout);
  const seen = new Set(ofChecks);
  const flags = ['--others', '--ignored', '--exclude-standard', '--directory'];
  const entries = await checkout.git.list(['ls-files', '-z', ...flags]);
  const groups: [string, IgnoredFile[]][] = [];
  // Git also names a folder whose content is all ignored, before that content.
  for (const entry of entries.toReversed()) {
    // A tool's folder with a .gitignore of its own, such as pytest's, is named file by file.
    if (entry.split('/').some((name) => TOOLS_FOLDER.test(name))) continue;
    const files: IgnoredFile[] = [];
    for await (const file of filesAt(checkout.path, entry.replace(/\/$/, ''), setUpAt)) {
      if (!seen.has(file.path)) files.push(file);
      seen.add(file.path);
    }
    if (files.length) groups.unshift([entry, files]);
  }
  return new Map(groups.sort(([, some], [, others]) => some.length - others.length));
}
