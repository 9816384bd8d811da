import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { stateError } from '../../domain/engine/errors.js';
import type { ProjectAddress } from '../../domain/engine/names.js';
import {
  copyPath,
  LOST,
  mendPair,
  readCopied,
  restore,
  textAt,
  writeCopied,
} from '../records/copies.js';
import { exportedProject, exportPath } from '../store/export-file.js';
import { createJson, listFolder, readJson, writeJson } from '../system/files.js';
import { lizaHome } from '../system/places.js';
import { disownWorkflows } from './disowning.js';
import { assertNoOtherHome } from './other-home.js';
import type { Repository } from './repository.js';

export interface Project extends ProjectAddress {
  /** The checkout that holds `.liza/`. */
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

/** What this machine knows of a project's repository. */
interface Seen {
  gitDir: string;
  host?: string;
}

const STORE_FORMAT = 2;
const IDENTITY = 'project.json';

const storeIn = (gitDir: string): string => join(gitDir, 'liza');
export const identityFile = (gitDir: string): string => join(storeIn(gitDir), IDENTITY);
const homeOf = (id: string): string => join(lizaHome(), 'projects', id);
const seenFile = (id: string): string => join(homeOf(id), 'repository.json');

export const hasIdentity = (project: Project): boolean =>
  readCopied(project, IDENTITY) !== undefined;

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
    throw stateError(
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
  const seen = await readJson<Seen>(seenFile(id));
  if (!seen || !existsSync(seen.gitDir) || realpathSync(seen.gitDir) === gitDir) return false;
  const original = readCopied<Identity>({ store: storeIn(seen.gitDir) }, IDENTITY);
  return original === LOST || original?.id === id;
}

/** The ids that this machine has known the repository by, the latest first. */
async function idsOnceIn(gitDir: string): Promise<string[]> {
  const ids = [];
  for (const id of await listFolder(join(lizaHome(), 'projects')))
    if ((await readJson<Seen>(seenFile(id)))?.gitDir === gitDir) ids.push(id);
  return ids.sort((a, b) => statSync(seenFile(b)).mtimeMs - statSync(seenFile(a)).mtimeMs);
}

/** A board that has lost its identity keeps its id, so that it finds its runs and its export. */
async function storedIdentity(repository: Repository): Promise<Identity | undefined> {
  const { gitDir, top } = repository;
  const store = storeIn(gitDir);
  const stored = readCopied<Identity>({ store }, IDENTITY);
  if (stored !== LOST && (stored || !existsSync(join(store, 'ledger')))) return stored;

  const id = (await idsOnceIn(gitDir))[0] ?? exportedProject(textAt(exportPath({ root: top })));
  if (!id && !stored) return undefined;
  const fresh = newIdentity(repository);
  const host = id && (await readJson<Seen>(seenFile(id)))?.host;
  const identity = { ...fresh, id: id ?? fresh.id, host: host ?? fresh.host };
  // Their activities would wait for a host that is no more.
  if (id && !host) await disownWorkflows({ home: homeOf(id) });
  const file = identityFile(gitDir);
  if (readCopied({ store }, IDENTITY) === stored)
    restore(file, textAt(file), `${JSON.stringify(identity)}\n`, 'LIZA_HOME and the export');
  const restored = readCopied<Identity>({ store }, IDENTITY);
  return restored === LOST ? identity : (restored ?? identity);
}

/** Writes only to mend the store. Where Liza has never run, that does not exist yet. */
export async function peekProject(repository: Repository): Promise<Project> {
  const identity = await storedIdentity(repository);
  const isOurs = identity && !(await isCopy(identity, repository.gitDir));
  const project = describe(isOurs ? identity : newIdentity(repository), repository);
  // No read would show what is missing from a store that has no copies yet.
  if (isOurs && textAt(copyPath(project, IDENTITY)) !== textAt(identityFile(project.gitDir)))
    (await import('../store/mend.js')).mendStore(project);
  return project;
}

/** The projects that this user has run Liza in, and whose repositories are still there. */
export async function knownProjects(): Promise<Project[]> {
  const projects = [];
  for (const id of await listFolder(join(lizaHome(), 'projects'))) {
    const { gitDir } = (await readJson<Seen>(seenFile(id))) ?? {};
    const identity = gitDir && readCopied<Identity>({ store: storeIn(gitDir) }, IDENTITY);
    if (!identity || identity === LOST || identity.id !== id || identity.format > STORE_FORMAT)
      continue;
    const top = resolve(gitDir, identity.root);
    if (existsSync(join(top, '.git'))) projects.push(describe(identity, { top, gitDir }));
  }
  return projects.sort((a, b) => a.id.localeCompare(b.id));
}

/** The project and its earlier selves: a repository that loses its store gets a new id. */
export async function projectsOnceIn(project: Project): Promise<Project[]> {
  const ids = (await idsOnceIn(project.gitDir)).filter((id) => id !== project.id);
  return [project, ...ids.map((id) => ({ ...project, id, home: homeOf(id) }))];
}

export async function openProject(repository: Repository): Promise<Project> {
  const { gitDir } = repository;
  const store = { store: storeIn(gitDir) };
  const stored = await storedIdentity(repository);
  if (!stored) {
    await createJson(identityFile(gitDir), newIdentity(repository));
    mendPair(store, IDENTITY);
  } else if (await isCopy(stored, gitDir)) {
    await writeCopied(store, IDENTITY, newIdentity(repository));
  } else if (stored.format < STORE_FORMAT) {
    // From here on records are written in the new format, which an older Liza must refuse.
    await writeCopied(store, IDENTITY, { ...stored, format: STORE_FORMAT });
  }

  const project = describe((await storedIdentity(repository)) as Identity, repository);
  await assertNoOtherHome(project);
  const { id, host } = project;
  const seen = await readJson<Seen>(seenFile(id));
  if (seen?.gitDir !== gitDir || seen.host !== host)
    await writeJson(seenFile(id), { gitDir, host });
  return project;
}
