import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Git } from '../../../adapters/git/git.js';
import { usersFilesFor } from '../../../adapters/project/surroundings.js';
import { readConfig } from '../../../adapters/project/user-config.js';
import { listFolder } from '../../../adapters/system/files.js';
import { lizaHome } from '../../../adapters/system/places.js';
import { detectToolchain } from '../../../adapters/toolchain/detect.js';
import { retireWorktree } from '../../../adapters/worktrees/retire.js';
import { copyUsersFiles } from '../../../adapters/worktrees/task-work.js';
import { ensureWorktree } from '../../../adapters/worktrees/worktrees.js';
import { gitError, LizaError, usageError, validationError } from '../../../domain/engine/errors.js';
import { count, listSome } from '../../../domain/engine/text.js';
import { freeTaskId, taskIdFrom } from '../../../domain/input/task-id.js';
import type { SetupStep } from '../../../domain/settings.js';
import { quoted } from '../../../domain/wording.js';
import { assertCanStart, startAgent } from './agents.js';
import {
  type CatalogEntry,
  changeCatalog,
  type PaneAgent,
  projectNamed,
  readCatalog,
} from './catalog.js';
import { dropPane, stopPane } from './engine/panes.js';
import { type ProjectStart, startOf } from './projects.js';
import { signsFolder } from './signs.js';

const BRANCHES = 'workspace/';
const LONGEST_NAME = 40;
// It is one argument of the agent's command.
const LONGEST_TASK_BYTES = 100_000;

export interface Wish extends PaneAgent {
  project: string;
  name?: string;
  task?: string;
}

function assertSound({ name, task = '' }: Wish): void {
  if (name !== undefined && (name !== taskIdFrom(name, LONGEST_NAME) || !name))
    throw usageError(
      `${quoted(name)} will not do as a name. Use a few small letters, digits and dashes.`,
    );
  if (Buffer.byteLength(task) > LONGEST_TASK_BYTES)
    throw usageError(
      `The task is over ${LONGEST_TASK_BYTES} bytes. Put it in a file, and name that.`,
    );
}

export async function newWorktree(
  wish: Wish,
): Promise<{ worktree: CatalogEntry; start: ProjectStart }> {
  assertSound(wish);
  const project = projectNamed(await readCatalog(), wish.project);
  await assertCanStart(wish, project);
  const start = await startOf(project);
  const git = new Git(project.path);
  const folder = join(lizaHome(), 'workspaces', project.name);
  const branches = await git.run([
    'for-each-ref',
    '--format=%(refname:lstrip=3)',
    `refs/heads/${BRANCHES}`,
  ]);
  const onDisk = [...branches.split('\n'), ...(await listFolder(folder))];

  // Listed first, so that a kill leaves nothing which the workspace does not know of.
  const worktree = await changeCatalog(({ worktrees }): CatalogEntry => {
    const taken = [
      ...onDisk,
      ...worktrees.filter((one) => one.project === project.name).map(({ name }) => name),
    ];
    const name = freeTaskId(wish.name ?? (wish.task || 'work'), taken, LONGEST_NAME);
    if (wish.name && name !== wish.name)
      throw validationError(
        `${project.name} has a worktree or branch for ${wish.name} already. Choose another name.`,
      );
    const places = { path: join(folder, name), branch: BRANCHES + name, start: start.commit };
    const made = { ...wish, id: `${project.name}/${name}`, name, ...places };
    worktrees.push(made);
    return made;
  });
  await rm(signsFolder(worktree.id), { recursive: true, force: true });
  const setup = await checkOut(worktree).catch(async (error: unknown) => {
    await forget(worktree);
    throw error;
  });
  await startAgent(worktree, setup);
  return { worktree, start };
}

/** Also brings back a folder that is gone, from its branch. Gives the set-up that a new folder needs. */
export async function checkOut({
  project,
  path,
  branch,
  start,
}: CatalogEntry): Promise<SetupStep[]> {
  if (existsSync(join(path, '.git'))) return [];
  const git = new Git(projectNamed(await readCatalog(), project).path);
  const config = await readConfig(git.cwd);
  await mkdir(dirname(path), { recursive: true });
  await ensureWorktree(git, { path, branch, commit: start });
  await copyUsersFiles(git, path, usersFilesFor(config));
  return config.setup ?? (await detectToolchain(git, start)).setup;
}

const forget = ({ id }: CatalogEntry): Promise<unknown> =>
  changeCatalog(
    (catalog) => (catalog.worktrees = catalog.worktrees.filter((one) => one.id !== id)),
  );

/** What is only here. */
async function unsavedIn(git: Git, { path, branch, start }: CatalogEntry): Promise<string[]> {
  const own = existsSync(join(path, '.git')) ? git.at(path) : undefined;
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=none',
  ];
  const files = ((await own?.list(status)) ?? []).map((entry) => entry.slice(3));
  const heads = [await own?.commitOf('HEAD'), await git.tipOf(branch)].filter(
    (head) => head !== undefined,
  );
  const commits = Number(
    await git.run(['rev-list', '--count', ...heads, '--not', '--remotes', start, '--']),
  );
  return [
    ...(files.length ? [`uncommitted changes to ${listSome(files)}`] : []),
    ...(commits ? [`${count(commits, 'commit')} on no remote`] : []),
  ];
}

export class WorkWouldBeLost extends LizaError {}

/** Answers the ref under which a forced removal has kept the work. No remote is touched. */
export async function removeWorktree(
  worktree: CatalogEntry,
  isForced: boolean,
): Promise<string | undefined> {
  const { id, path, branch, name } = worktree;
  const git = new Git(projectNamed(await readCatalog(), worktree.project).path);
  const hasRepository = existsSync(git.cwd);
  const unsaved = hasRepository ? await unsavedIn(git, worktree) : ['no repository any more'];
  if (unsaved.length && !isForced)
    throw new WorkWouldBeLost('validation', `${id} has ${unsaved.join(', and ')}.`);

  await stopPane(id);
  let saved: string | undefined;
  if (hasRepository) {
    // What the agent has written since the look above is saved too.
    const mergedInto = unsaved.length ? undefined : await git.tipOf(branch);
    const tree = { path, branch, exclude: [], junkFolders: [] };
    const { ref, keptWorktree } = await retireWorktree(git, tree, {
      ref: `refs/liza/saved/${BRANCHES}${name}`,
      mergedInto,
    });
    if (keptWorktree) throw gitError(`${id} is kept. ${keptWorktree}`);
    saved = ref;
  }
  await dropPane(id);
  await forget(worktree);
  await rm(signsFolder(id), { recursive: true, force: true });
  return saved;
}
