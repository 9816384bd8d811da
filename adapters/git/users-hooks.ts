import { access, constants } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { RepoContext } from '../project/repo-context.js';
import { expandPath } from '../sandbox/user-places.js';
import { usersConfig } from './users-config.js';

/** The user's own file, never the one in the tree under test. */
export async function usersHook(
  { git, project }: RepoContext,
  name: 'pre-push' | 'commit-msg',
): Promise<string | undefined> {
  // An entry from no file is the one with which Liza turns hooks off for itself.
  const given = (await usersConfig(git.at(git.origin))).entries.findLast(
    ({ key, file }) => file && key === 'core.hookspath',
  )?.value;
  const file = resolve(
    (given && expandPath(given, process.env, project.root)) || resolve(project.gitDir, 'hooks'),
    name,
  );
  return access(file, constants.X_OK).then(
    () => file,
    () => undefined,
  );
}

/** All that a hook must read. Husky's is in .husky/_, and runs the script of its name in the folder above. */
export const hookFolderOf = (hook: string): string => dirname(hook).replace(/\/_$/, '');

/** The hook that a task's message must pass. A template in the config is its writer's affair. */
export const messageHook = async (place: RepoContext): Promise<string | undefined> =>
  place.settings.config.merge.message ? undefined : usersHook(place, 'commit-msg');
