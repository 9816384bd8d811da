import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { LizaError } from '../../domain/errors.js';
import type { ProjectAddress } from '../../domain/names.js';
import { createJson, listFolder, readJson, writeJson } from '../system/files.js';
import { lizaHome } from '../system/places.js';
import type { Repository } from './repository.js';

export interface Project extends ProjectAddress {
  /** The checkout that holds `.liza/` and `.worktrees/`. */
  root: string;
  gitDir: string;
  /** What must last as long as the repository. It is in the git directory, safe from git clean. */
  store: string;
  /** Runs, checkouts and locks: what belongs to this machine. */
  home: string;
}

interface Identity extends ProjectAddress {
  format: number;
  /** Relative to the git directory, so that the repository can be moved. */
  root: string;
}

const STORE_FORMAT = 1;

const storeIn = (gitDir: string): string => join(gitDir, 'liza');
export const identityFile = (gitDir: string): string => join(storeIn(gitDir), 'project.json');
const homeOf = (id: string): string => join(lizaHome(), 'projects', id);

function newIdentity({ top, gitDir }: Repository): Identity {
  const name = basename(top)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 30)
    .replace(/^-|-$/g, '');
  const random = (): string => randomBytes(3).toString('hex');
  const id = `${name || 'project'}-${random()}`;
  return { format: STORE_FORMAT, id, host: random(), root: relative(gitDir, top) };
}

function describe({ format, id, host, root }: Identity, { top, gitDir }: Repository): Project {
  if (format > STORE_FORMAT) {
    throw new LizaError(
      'state_schema',
      `${storeIn(gitDir)} has format ${format}, which a newer Liza wrote. Upgrade Liza.`,
    );
  }
  const first = resolve(gitDir, root);
  const isThere = existsSync(join(first, '.git'));
  const places = { gitDir, store: storeIn(gitDir), home: homeOf(id) };
  return { id, host, root: isThere ? realpathSync(first) : top, ...places };
}

/** A moved repository keeps its id. A copy, whose original is still there, must not. */
async function isCopy({ id }: Identity, gitDir: string): Promise<boolean> {
  const seen = await readJson<{ gitDir: string }>(join(homeOf(id), 'repository.json'));
  if (!seen || !existsSync(seen.gitDir) || realpathSync(seen.gitDir) === gitDir) return false;
  return (await readJson<Identity>(identityFile(seen.gitDir)))?.id === id;
}

/** Writes nothing. Where Liza has never run, the project's store does not exist yet. */
export async function peekProject(repository: Repository): Promise<Project> {
  const identity = await readJson<Identity>(identityFile(repository.gitDir));
  const isOurs = identity && !(await isCopy(identity, repository.gitDir));
  return describe(isOurs ? identity : newIdentity(repository), repository);
}

/** The project and its earlier selves: a repository that loses its store gets a new id. */
export async function projectsOnceIn(project: Project): Promise<Project[]> {
  const projects = [project];
  for (const id of await listFolder(join(lizaHome(), 'projects'))) {
    const seen = await readJson<{ gitDir: string }>(join(homeOf(id), 'repository.json'));
    if (id !== project.id && seen?.gitDir === project.gitDir) {
      projects.push({ ...project, id, home: homeOf(id) });
    }
  }
  return projects;
}

export async function openProject(repository: Repository): Promise<Project> {
  const { gitDir } = repository;
  const file = identityFile(gitDir);
  const stored = await readJson<Identity>(file);
  if (!stored) await createJson(file, newIdentity(repository));
  else if (await isCopy(stored, gitDir)) await writeJson(file, newIdentity(repository));

  const project = describe((await readJson<Identity>(file)) as Identity, repository);
  const seenFile = join(project.home, 'repository.json');
  const seen = await readJson<{ gitDir: string }>(seenFile);
  if (seen?.gitDir !== gitDir) await writeJson(seenFile, { gitDir });
  return project;
}
