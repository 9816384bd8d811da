import { join } from 'node:path';
import { removePath } from '../system/paths.js';
import type { WorktreeSite } from './worktree-registry.js';

/** For a ref of the site's own, whose lock only a killed git can have left. */
export const clearRefLock = (site: WorktreeSite, ref: string): Promise<void> =>
  removePath(join(site.commonDir, `${ref}.lock`));

/** Keeps those of `commits` that `heir` does not hold, each under a ref named after it. */
export async function rescue(
  site: WorktreeSite,
  branch: string,
  { commits, heir }: { commits: (string | undefined)[]; heir: string },
): Promise<void> {
  for (const commit of new Set(commits)) {
    if (!commit || commit === heir || (await site.user.isAncestor(commit, heir))) continue;
    const ref = `refs/liza/saved/${branch.replace(/^task\//, '')}/at-${commit.slice(0, 12)}`;
    await clearRefLock(site, ref);
    await site.user.run(['update-ref', ref, commit]);
  }
}
