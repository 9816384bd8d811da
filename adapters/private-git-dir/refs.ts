import { join } from 'node:path';
import { readText, writeJson } from '../system/files.js';
import type { Git } from '../git/git.js';
import { clearRefLock, rescue } from '../git/saved-refs.js';
import type { WorktreeSite, Worktree } from '../git/worktree-registry.js';
import { clearLocks, commitsSetAside } from '../git/worktree-state.js';
import {
  placeOf,
  refsIn,
  stashesIn,
  type KeptRefs,
  type PrivateGitRecord,
  type Refs,
} from './record.js';

const PLAIN_REF = /^refs\/(heads|tags)(\/[\w-]+(\.[\w-]+)*)+$/;

/** The commit that `id` names, if the repository has all of its history and files. */
export async function wholeCommit(git: Git, id = ''): Promise<string | undefined> {
  const commit = /^[0-9a-f]{40,64}$/.test(id) ? await git.commitOf(id) : undefined;
  if (!commit) return undefined;
  const walk = ['rev-list', '--objects', '--quiet', commit, '--not', '--branches', '--'];
  return (await git.lookUp(walk)) === undefined ? undefined : commit;
}

/** Read as files, because git would obey the config beside them. */
async function readRefs(read: (name: string) => Promise<string>, files: string[]): Promise<Refs> {
  const refs = refsIn(await read('packed-refs'));
  for (const name of files.filter((file) => /^refs\/(heads|tags)\/.*(?<!\.lock)$/.test(file))) {
    refs[name] = (await read(name)).trim();
  }
  return refs;
}

async function moveBranch(
  site: WorktreeSite,
  branch: string,
  to: string,
  createdAt?: string,
): Promise<void> {
  const { user } = site;
  const ref = `refs/heads/${branch}`;
  const tip = await user.tipOf(branch);
  if (tip === to) return;
  // A person may have committed here meanwhile.
  if (tip !== createdAt) await rescue(site, branch, { commits: [tip], heir: to });
  // The reflog tells a task's own commits from those that it borrowed.
  const isNew = await user.run(['rev-list', '-1', to, '--not', '--branches', '--']);
  const message = isNew ? 'liza: commit of a sandboxed run' : 'liza: moved by a sandboxed run';
  await clearRefLock(site, ref);
  await user.run(['update-ref', '--no-deref', '-m', message, ref, to, tip ?? '']);
}

/** Moves the task's branch and HEAD as the job did, and no other ref. Its other commits are saved. */
export async function takeRefs(
  site: WorktreeSite,
  worktree: Worktree,
  record: PrivateGitRecord & { branch: string },
  files: string[],
): Promise<void> {
  const { git } = worktree;
  const privateDir = placeOf(worktree, 'privateDir');
  const read = async (name: string): Promise<string> =>
    (await readText(join(privateDir, name)).catch(() => undefined)) ?? '';
  const refs = await readRefs(read, files);
  const changed: Refs = {};
  for (const [name, id] of Object.entries(refs)) {
    const commit = id !== record.refs[name] && (await wholeCommit(git, id));
    if (commit) changed[name] = commit;
  }
  const own = `refs/heads/${record.branch}`;
  const { [own]: moved, ...others } = changed;
  const head = (await read('HEAD')).trim();
  const detached =
    head === `ref: ${own}` ? undefined : await wholeCommit(git, refs[head.slice(5)] ?? head);

  const stashLog = files.includes('refs/stash') ? await read('logs/refs/stash') : '';
  const setAside = await commitsSetAside({ ...worktree, gitDir: privateDir }).catch(() => []);
  const commits: (string | undefined)[] = Object.values(others);
  for (const id of [...stashesIn(stashLog), ...setAside]) commits.push(await wholeCommit(git, id));
  const heir = moved ?? record.refs[own] ?? detached;
  if (heir) await rescue(site, record.branch, { commits, heir });
  const named = Object.entries(others).filter(([name]) => PLAIN_REF.test(name));
  const belongings: KeptRefs = { refs: Object.fromEntries(named), stashLog };
  await writeJson(placeOf(worktree, 'belongings'), belongings);

  if (moved || detached || head !== record.head) await clearLocks(worktree);
  if (moved) await moveBranch(site, record.branch, moved, record.refs[own]);
  if (detached) await git.run(['update-ref', '--no-deref', 'HEAD', detached]);
  else if (head !== record.head && head === `ref: ${own}`)
    await git.run(['symbolic-ref', 'HEAD', own]);
}
