import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Git } from '../../../adapters/git/git.js';
import { findRepository } from '../../../adapters/project/repository.js';
import { listFolder } from '../../../adapters/system/files.js';
import { LizaError, notFoundError, validationError } from '../../../domain/engine/errors.js';
import { listSome } from '../../../domain/engine/text.js';
import { freeTaskId } from '../../../domain/input/task-id.js';
import { quoted } from '../../../domain/wording.js';
import { changeCatalog, projectNamed, readCatalog, type WorkProject } from './catalog.js';

const FETCH_MS = 30_000;

/** The remote that the branch follows, else origin, else the only one. */
async function remoteOf(git: Git, branch: string): Promise<string | undefined> {
  const remotes = (await git.run(['remote'])).split('\n').filter(Boolean);
  const own = await git.lookUp(['config', '--get', `branch.${branch}.remote`]);
  return [own, 'origin'].find((name) => name && remotes.includes(name)) ?? remotes[0];
}

async function usualBase(git: Git): Promise<string> {
  const head = await git.lookUp(['symbolic-ref', '-q', 'refs/remotes/origin/HEAD']);
  const base = head?.replace('refs/remotes/origin/', '') ?? (await git.currentBranch());
  if (base && (await git.commitOf('HEAD'))) return base;
  throw new LizaError(
    'project_root',
    `${git.cwd} is on no branch that has a commit. Commit first, or give --base.`,
  );
}

export interface ProjectStart {
  commit: string;
  /** Where that is from, in words. */
  note: string;
  isFetched: boolean;
}

/** The base branch as its remote has it now. Failing that, as this machine has it. */
export async function startOf({
  path,
  base,
}: Pick<WorkProject, 'path' | 'base'>): Promise<ProjectStart> {
  const git = new Git(path);
  const isName = await git.lookUp(['check-ref-format', `refs/heads/${base}`]);
  const remote = isName === undefined ? undefined : await remoteOf(git, base);
  const tracking = `refs/remotes/${remote}/${base}`;
  const fetch = [
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-write-fetch-head',
    '--',
    `${remote}`,
    `+refs/heads/${base}:${tracking}`,
  ];
  const env = { SSH_ASKPASS_REQUIRE: 'force', SSH_ASKPASS: 'false' };
  const fetched =
    remote && (await new Git(path, FETCH_MS).attempt(fetch, { env }).catch(() => undefined));
  const fresh = fetched && fetched.exitCode === 0 && (await git.commitOf(tracking));
  if (fresh)
    return {
      commit: fresh,
      note: `It starts from ${remote}/${base}, just fetched.`,
      isFetched: true,
    };
  const local = isName !== undefined && ((await git.tipOf(base)) ?? (await git.commitOf(tracking)));
  if (!local)
    throw notFoundError(`${path} has no branch ${quoted(base)}. Name another as its base.`);
  const why = remote ? `${remote}/${base} could not be fetched` : 'The project has no remote';
  return { commit: local, note: `${why}, so it starts from the local ${base}.`, isFetched: false };
}

export async function mainCheckoutOf(folder: string): Promise<string> {
  const { top, gitDir } = await findRepository(folder);
  return basename(gitDir) === '.git' ? dirname(gitDir) : top;
}

/** A folder that is no repository stands for those in it, as a group. Adding one again changes only what is given. */
export async function addProjects(
  folder: string,
  wishes: { base?: string; group?: string },
): Promise<WorkProject[]> {
  const inner = (await listFolder(folder))
    .map((name) => join(folder, name))
    .filter((path) => existsSync(join(path, '.git')));
  const isGroup = inner.length > 0 && !existsSync(join(folder, '.git'));
  const group = wishes.group ?? (isGroup ? basename(folder) : undefined);
  const added: WorkProject[] = [];
  for (const one of isGroup ? inner.sort() : [folder]) {
    const path = await mainCheckoutOf(one);
    const known = (await readCatalog()).projects.find((project) => project.path === path);
    const base = wishes.base ?? known?.base ?? (await usualBase(new Git(path)));
    if (wishes.base) await startOf({ path, base });
    added.push(
      await changeCatalog(({ projects }) => {
        const name = freeTaskId(
          basename(path),
          projects.map((project) => project.name),
        );
        const project = projects.find((other) => other.path === path) ?? { name, path, base };
        if (!projects.includes(project)) projects.push(project);
        return Object.assign(project, { base, group: (group ?? project.group) || undefined });
      }),
    );
  }
  return added;
}

export async function setBase(name: string, base: string): Promise<WorkProject> {
  await startOf({ ...projectNamed(await readCatalog(), name), base });
  return changeCatalog((catalog) => Object.assign(projectNamed(catalog, name), { base }));
}

/** The repository itself is left alone. */
export const removeProject = (name: string): Promise<WorkProject> =>
  changeCatalog((catalog) => {
    const project = projectNamed(catalog, name);
    const ids = catalog.worktrees.filter((one) => one.project === name).map(({ id }) => id);
    if (ids.length)
      throw validationError(`${name} still has ${listSome(ids)}. Remove its worktrees first.`);
    catalog.projects = catalog.projects.filter((one) => one !== project);
    return project;
  });
