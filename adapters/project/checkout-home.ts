import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { sha256 } from '../store/texts.js';
import { removePath } from '../system/paths.js';
import type { Project } from './project.js';
import { copyInto } from '../system/copy.js';
import { listFolder, readJson, writeJson } from '../system/files.js';
import { isInside } from '../system/places.js';
import { cachesIn, writtenPlaces, type Cache } from '../sandbox/caches.js';
import type { Rule } from '../sandbox/rules.js';
import { homeIn, type Environment } from '../sandbox/user-places.js';

// The jobs of one checkout share a HOME and package caches, as they share its files. Those go when
// the checkout is reset or removed, so nothing in them reaches another task or the user.

/** Where what a set-up made is kept, and the checkout that it ran in. */
export interface Kept {
  folder: string;
  origin: string;
}

export interface HomeState {
  /** The checkout holds the user's own commit, so its jobs may fill the shared caches. */
  isBase?: boolean;
  layer?: Kept;
}

interface Request {
  project: Project;
  checkout: string;
  env: Environment;
  hasOverlays: boolean;
  user: 'set-up' | 'agent' | 'check';
}

export const homesFolder = (project: Project): string => join(project.home, 'homes');

export const cachesFolder = (project: Project): string => join(project.home, 'caches');

export const homeFolderOf = (project: Project, checkout: string): string =>
  join(homesFolder(project), `${basename(checkout).slice(0, 40)}-${sha256(checkout).slice(0, 8)}`);

/** Where a checkout with a layer over it keeps what its jobs write. */
export const writtenFolderOf = (project: Project, checkout: string): string =>
  join(homeFolderOf(project, checkout), 'tree');

const stateFile = (folder: string): string => join(folder, 'state.json');

export const homeState = async (folder: string): Promise<HomeState> =>
  (await readJson<HomeState>(stateFile(folder))) ?? {};

export async function resetHome(
  project: Project,
  checkout: string,
  state?: HomeState,
): Promise<void> {
  const folder = homeFolderOf(project, checkout);
  await removePath(folder);
  if (state?.layer) await copyInto(join(state.layer.folder, 'home'), join(folder, 'home'));
  if (state) await writeJson(stateFile(folder), state);
}

const hasEntries = async (folder: string): Promise<boolean> =>
  (await listFolder(folder).catch(() => [])).length > 0;

async function copyOnce(from: string, to: string): Promise<void> {
  if (existsSync(to)) return;
  await removePath(`${to}.draft`);
  await copyInto(from, `${to}.draft`);
  await rename(`${to}.draft`, to);
}

async function cacheRule(
  request: Request,
  state: HomeState,
  cache: Cache,
): Promise<Rule | undefined> {
  const { project, checkout, env, hasOverlays, user } = request;
  const { name, path, kind } = cache;
  const isUsers = (hasOverlays || kind === 'tools') && (await hasEntries(path));
  // Otherwise the project has a cache of its own: the user's is not there, or too large to copy.
  const shared = isUsers ? path : join(cachesFolder(project), name);
  if (state.isBase) return { path, access: 'write', standIn: isUsers ? undefined : shared };
  if (isUsers && !hasOverlays) return { path, access: 'read' };

  const standIn = join(homeFolderOf(project, checkout), 'caches', name);
  const layers: string[] = [];
  for (const layer of [shared, ...(state.layer ? [join(state.layer.folder, 'caches', name)] : [])])
    if (await hasEntries(layer)) layers.push(layer);
  const top = layers.at(-1);
  if (top && hasOverlays) return { path, access: 'scratch', standIn, layers };
  if (top && (user !== 'check' || kind !== 'downloads')) await copyOnce(top, standIn);
  // An empty one can be a plain folder of HOME, unless it is to go into a layer, whose HOME is copied.
  const isPlain = user !== 'set-up' && isInside(path, homeIn(env)) && !existsSync(standIn);
  return isPlain ? undefined : { path, access: 'scratch', standIn };
}

/** The rules for HOME, which others override, and those for the caches and the checkout. */
export async function homeRules(
  request: Request,
): Promise<{ state: HomeState; home: Rule[]; caches: Rule[]; checkout: Rule }> {
  const { project, checkout, env, hasOverlays } = request;
  const folder = homeFolderOf(project, checkout);
  const state = await homeState(folder);
  const scratch = (path: string, name: string): Rule => ({
    path,
    access: 'scratch',
    standIn: join(folder, 'home', name),
  });
  await mkdir(folder, { recursive: true });
  const caches = await Promise.all(cachesIn(env).map((cache) => cacheRule(request, state, cache)));
  const layered = state.layer && hasOverlays && [checkout, join(state.layer.folder, 'tree')];
  return {
    state,
    home: [
      ...writtenPlaces(env)
        .filter(([, path]) => !isInside(path, homeIn(env)))
        .map(([name, path]) => scratch(path, name)),
      scratch(homeIn(env), 'user'),
    ],
    caches: caches.filter((rule) => rule !== undefined),
    checkout: {
      path: checkout,
      access: 'write',
      ...(layered && { standIn: writtenFolderOf(project, checkout), layers: layered }),
    },
  };
}
