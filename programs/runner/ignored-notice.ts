import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Caller } from '../../domain/requests/agent-request.js';
import { Git } from '../../adapters/git/git.js';
import { placeOf } from '../../adapters/private-git-dir/record.js';
import { namePaths } from '../../adapters/system/paths.js';
import { ignoredWork } from '../../adapters/worktrees/ignored.js';

// The agent's command waits for the answer, and the runner watches no deadline meanwhile.
const PATIENCE_MS = 5000;
const MOST_OF_A_FOLDER = 3;

/**
 * Tells a doer which of its files a commit would leave out. It asks Liza's own git directory, since
 * a sandbox hides the user's global ignore file, and the doer can write the config of its private one.
 */
export async function ignoredNotice(
  path: string,
  { git: env }: Caller,
): Promise<string | undefined> {
  if (!env?.GIT_DIR) return undefined;
  const own = { path, gitDir: env.GIT_DIR, git: new Git(path, PATIENCE_MS, env) };
  const privateIndex = join(placeOf(own, 'privateDir'), 'index');
  const git = existsSync(privateIndex) ? own.git.withIndex(privateIndex) : own.git;
  // The submission stands without it, and the files are saved in any case.
  const groups = await ignoredWork({ ...own, git }).catch(() => []);
  const names = [...groups].flatMap(([entry, files]) =>
    files.length > MOST_OF_A_FOLDER ? entry : files.map((file) => file.path),
  );
  if (!names.length) return undefined;
  return (
    `Git ignores these new files, so they are left out: ${namePaths(names)}. If the task needs ` +
    'one, run `git add --force FILE`, or mend .gitignore, before you end your turn: it is then ' +
    'part of this submission. Leave build output and secrets as they are.'
  );
}
