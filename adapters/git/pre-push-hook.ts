import { access, constants } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { RepoContext } from '../project/repo-context.js';

/** The user's own file, never the one in the tree under test. */
export async function prePushHook({ git, project }: RepoContext): Promise<string | undefined> {
  // The last value is the one with which Liza turns hooks off for itself.
  const paths = await git.list(['config', '-z', '--type=path', '--get-all', 'core.hooksPath']);
  const file = resolve(project.root, paths.at(-2) ?? resolve(project.gitDir, 'hooks'), 'pre-push');
  return access(file, constants.X_OK).then(
    () => file,
    () => undefined,
  );
}
