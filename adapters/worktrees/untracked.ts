import { copyFile, mkdir, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gitError } from '../../domain/engine/errors.js';
import { type Git, pathInput } from '../git/git.js';
import { layoutOf } from '../git/layout.js';
import { disarmSubmodules } from '../git/submodules/disarm.js';
import { gitlinksIn, submoduleAt } from '../git/submodules/submodules.js';
import {
  findWorktree,
  withSite,
  type Worktree,
  type WorktreeSite,
} from '../git/worktree-registry.js';
import type { Checkout } from '../git/worktree-state.js';
import { listFolder } from '../system/files.js';
import { entryAt, foldersAbove, removePath } from '../system/paths.js';
import { readUserFile } from '../system/user-file.js';

const OTHERS = ['ls-files', '-z', '--others', '--exclude-standard'];
export const INCLUDE_FILE = '.worktreeinclude';
export const ENV_FILE = /(^|\/)(\.env\.[^/]+|[^/]*\.env)$/;
const NOT_THE_PROJECTS = /(^|\/)(node_modules|site-packages|\.worktrees|\.liza)\//;

async function requireWorktree(site: WorktreeSite): Promise<Worktree> {
  const worktree = await findWorktree(site);
  if (worktree) return worktree;
  throw gitError(`${site.path} is not a worktree that Liza made.`);
}

async function untrackedIn(checkout: Checkout): Promise<string[]> {
  const paths = await checkout.git.list([...OTHERS, '--directory', '--no-empty-directory']);
  const gitlinks = await gitlinksIn(checkout.git);
  await disarmSubmodules(checkout.git, gitlinks);
  for (const { path } of gitlinks) {
    const submodule = submoduleAt(checkout, path);
    if (!(await entryAt(submodule.gitDir))) continue;
    paths.push(...(await untrackedIn(submodule)).map((inner) => `${path}/${inner}`));
  }
  return paths;
}

/** What is neither tracked nor ignored. A folder with nothing tracked is one entry, ending in `/`. */
export const untrackedPaths = (git: Git, path: string): Promise<string[]> =>
  withSite(git, path, async (site) => untrackedIn(await requireWorktree(site)));

/** Whether `file` has a place in the worktree: real folders, with no link leading elsewhere. */
async function hasPlace(root: string, file: string, mayMakeFolders: boolean): Promise<boolean> {
  for (const folder of foldersAbove(file)) {
    const stats = await entryAt(join(root, folder));
    if (!(stats ? stats.isDirectory() : mayMakeFolders)) return false;
  }
  return true;
}

/** The ignored files that the user's `.worktreeinclude` names, in the syntax of a `.gitignore`. */
async function includedFiles(user: Git): Promise<string[]> {
  const list = (await listFolder(user.cwd)).find((name) => name.toLowerCase() === INCLUDE_FILE);
  const text = list && (await readUserFile(join(user.cwd, list)));
  const patterns = (text ?? '')
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  if (!patterns.length) return [];
  const flags = patterns.map((pattern) => `--exclude=${pattern}`);
  const named = await user.list(['ls-files', '-z', '--others', '--ignored', ...flags]);
  const { stdout } = await user.attempt(['check-ignore', '-z', '--stdin'], pathInput(named));
  return stdout.split('\0').filter((file) => file && !NOT_THE_PROJECTS.test(file));
}

/**
 * Copies the untracked files that the user wants in every worktree: those of `.worktreeinclude`,
 * and with `envFiles` all env files. The answer includes those that an earlier call copied.
 */
export async function copyUsersFiles(
  git: Git,
  path: string,
  { envFiles, except = [] }: { envFiles: boolean; except?: string[] },
): Promise<string[]> {
  const included = await includedFiles(git.at((await layoutOf(git)).root));
  if (!included.length && !envFiles) return [];
  return withSite(git, path, async (site) => {
    const tracked = new Set(await (await requireWorktree(site)).git.list(['ls-files', '-z']));
    const user = git.at(site.root);
    const isEnvFile = (file: string): boolean =>
      ENV_FILE.test(file) && !NOT_THE_PROJECTS.test(file);
    const others = async (...flags: string[]): Promise<string[]> =>
      envFiles ? (await user.list([...OTHERS, ...flags])).filter(isEnvFile) : [];
    const ignored = new Set([...included, ...(await others('--ignored', '--directory'))]);
    const files = [...ignored, ...(await others())].filter((file) => !tracked.has(file));
    const copied = [];
    for (const file of files.sort()) {
      if (except.includes(file)) continue;
      const [from, to] = [join(site.root, file), join(site.path, file)];
      if (!(await stat(from).catch(() => undefined))?.isFile()) continue;
      // A new untracked folder would be excluded whole, with all that the doer puts in it.
      if (!(await hasPlace(site.path, file, ignored.has(file)))) continue;
      copied.push(file);
      if (await entryAt(to)) continue;
      // A fixed name, so that a repeat takes away what a crash left.
      const draft = `${to}.liza-copy`;
      await mkdir(dirname(to), { recursive: true });
      await removePath(draft);
      await copyFile(from, draft);
      await rename(draft, to);
    }
    return copied;
  });
}
