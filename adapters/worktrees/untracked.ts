import { copyFile, mkdir, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gitError } from '../../domain/engine/errors.js';
import type { Git } from '../git/git.js';
import { disarmSubmodules } from '../git/submodules/disarm.js';
import { gitlinksIn, submoduleAt } from '../git/submodules/submodules.js';
import {
  findWorktree,
  withSite,
  type Worktree,
  type WorktreeSite,
} from '../git/worktree-registry.js';
import type { Checkout } from '../git/worktree-state.js';
import { entryAt, foldersAbove, removePath } from '../system/paths.js';

const OTHERS = ['ls-files', '-z', '--others', '--exclude-standard'];
const ENV_FILE = /(^|\/)(\.env\.[^/]+|[^/]*\.env)$/;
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

/** Copies the user's env files. The answer includes those that an earlier call copied. */
export function copyEnvFiles(git: Git, path: string, except: string[] = []): Promise<string[]> {
  return withSite(git, path, async (site) => {
    const tracked = new Set(await (await requireWorktree(site)).git.list(['ls-files', '-z']));
    const user = git.at(site.root);
    const ignored = new Set(await user.list([...OTHERS, '--ignored', '--directory']));
    const files = [...ignored, ...(await user.list(OTHERS))].filter(
      (file) => ENV_FILE.test(file) && !NOT_THE_PROJECTS.test(file) && !tracked.has(file),
    );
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
