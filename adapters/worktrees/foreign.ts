import type { Git } from '../git/git.js';
import { linkedGitDirs, recordedFolder } from '../git/layout.js';
import { linkTarget, markStage, withSite } from '../git/worktree-registry.js';

/** Makes the repository's worktree at `path` one of Liza's, with its files and index as they are. */
export function takeOverWorktree(git: Git, path: string): Promise<void> {
  return withSite(git, path, async (site) => {
    const target = await linkTarget(site);
    for (const gitDir of await linkedGitDirs(site.commonDir)) {
      // If the folder was deleted by hand, only git's record of it is left.
      if (gitDir !== target && (await recordedFolder(gitDir)) !== site.path) continue;
      await markStage(site, { gitDir }, 'complete');
    }
  });
}
