import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Git } from '../../adapters/git/git.js';
import {
  homeFolderOf,
  homesFolder,
  homeState,
  type Kept,
} from '../../adapters/project/checkout-home.js';
import type { Project } from '../../adapters/project/project.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { hasMounts } from '../../adapters/sandbox/user-places.js';
import { listFolder, readJson, unlessMissing, writeJson } from '../../adapters/system/files.js';
import { removePath } from '../../adapters/system/paths.js';
import { isInside } from '../../adapters/system/places.js';
import { hasCode } from '../../domain/engine/errors.js';
import { bearsOn, type InputChange, type Inputs } from './setup-inputs.js';

// A layer is what one set-up made: in the checkout, in its HOME and in its caches. No job ever
// writes one. It serves every tree that differs from its own in nothing that the set-up depended on.

export interface Layer {
  /** Of all beside the tree that set-up depends on, such as its commands. */
  key: string;
  tree: string;
  isBase: boolean;
  inputs: Inputs;
  made: string[];
  /** The checkout that it was made in. */
  origin: string;
  /** It serves no other checkout, since it holds the path or the ports of that one. */
  isBound?: boolean;
}

type Wanted = Pick<Layer, 'key' | 'tree' | 'isBase'> & { checkout: string };

const SPARE_LAYERS = 3;
/** Time for a step that has just chosen a layer to record that it uses it. */
const GRACE_MS = 60_000;
const KINDS: Record<string, InputChange['kind']> = { A: 'added', D: 'removed' };

export const layersFolder = (project: Project): string => join(project.home, 'layers');
const recordOf = (folder: string): string => join(folder, 'layer.json');

/** The last used first. */
async function layersOf(project: Project): Promise<{ folder: string; usedMs: number }[]> {
  const found = [];
  for (const name of await listFolder(layersFolder(project))) {
    const folder = join(layersFolder(project), name);
    found.push({ folder, usedMs: (await unlessMissing(stat(folder)))?.mtimeMs ?? 0 });
  }
  return found.sort((a, b) => b.usedMs - a.usedMs);
}

/** Undefined if git no longer has the older tree. */
async function changesBetween(
  git: Git,
  from: string,
  to: string,
): Promise<InputChange[] | undefined> {
  if (from === to) return [];
  // With -t a new folder is a change too, to the listing of the one above it.
  const listing = await git.attempt(['diff-tree', '-r', '-t', '-z', '--no-renames', from, to]);
  if (listing.exitCode !== 0) return undefined;
  return [...listing.stdout.matchAll(/:(\d+) (\d+) \w+ \w+ (\w)\0([^\0]+)\0/g)].map(
    ([, before, after, status = '', path = '']) => ({
      path,
      kind: KINDS[status] ?? 'modified',
      isFolder: [before, after].includes('040000'),
      isSubmodule: [before, after].includes('160000'),
    }),
  );
}

async function serves(git: Git, layer: Layer, wanted: Wanted): Promise<boolean> {
  if (layer.key !== wanted.key || (layer.isBound && layer.origin !== wanted.checkout)) return false;
  // Jobs on the base are trusted with more, so they run nothing that a task's set-up made.
  if (wanted.isBase && !layer.isBase) return false;
  const isMade = (path: string): boolean =>
    layer.made.some((made) => isInside(path, made) || isInside(made, path));
  const changes = await changesBetween(git, layer.tree, wanted.tree);
  const matters = (change: InputChange): boolean =>
    bearsOn(layer.inputs, change) ||
    (!(change.isFolder && change.kind === 'modified') && isMade(change.path));
  return changes !== undefined && !changes.some(matters);
}

export async function findLayer(
  { project, git }: RepoContext,
  wanted: Wanted,
): Promise<Kept | undefined> {
  for (const { folder } of await layersOf(project)) {
    // One whose record is missing or damaged is as good as none.
    const layer = await readJson<Layer>(recordOf(folder));
    if (!layer || !(await serves(git, layer, wanted))) continue;
    await utimes(folder, new Date(), new Date());
    return { folder, origin: layer.origin };
  }
  return undefined;
}

/** Whether a file or a link under `folder` holds `text`, as a virtual environment does its path. */
async function mentions(folder: string, text: string): Promise<boolean> {
  const run = execa({ reject: false, stdin: 'ignore', env: { LC_ALL: 'C' } });
  const pattern = `*${text.replace(/[\\*?[]/g, '\\$&')}*`;
  const links = await run('find', [folder, '-type', 'l', '-lname', pattern, '-print', '-quit']);
  if (links.failed || links.stdout) return true;
  return (
    (await run('grep', ['-rqF', '-D', 'skip', '--exclude=*.log', '-e', text, folder])).exitCode !==
    1
  );
}

async function dropOldLayers(project: Project): Promise<void> {
  const homes = (await listFolder(homesFolder(project))).map((it) =>
    join(homesFolder(project), it),
  );
  const inUse = (await Promise.all(homes.map(homeState))).map(({ layer }) => layer?.folder);
  const spare = (await layersOf(project)).filter(({ folder }) => !inUse.includes(folder));
  for (const { folder, usedMs } of spare.slice(SPARE_LAYERS)) {
    if (Date.now() - usedMs < GRACE_MS) continue;
    await removePath(recordOf(folder));
    await removePath(folder);
  }
}

/** Moves what set-up made out of the checkout and its home, into a new layer. */
export async function saveLayer({ project, settings }: RepoContext, layer: Layer): Promise<Kept> {
  const checkout = layer.origin;
  const folder = join(layersFolder(project), randomUUID().slice(0, 8));
  const home = homeFolderOf(project, checkout);
  const moves = [
    ...layer.made.map((path) => [join(checkout, path), join(folder, 'tree', path)]),
    ...['home', 'caches'].map((name) => [join(home, name), join(folder, name)]),
  ];
  await mkdir(join(folder, 'tree'), { recursive: true });
  for (const [from = '', to = ''] of moves) {
    await mkdir(dirname(to), { recursive: true });
    await unlessMissing(rename(from, to)).catch(async (error: unknown) => {
      if (!hasCode(error, 'EXDEV')) throw error;
      await execa('mv', [from, to]);
    });
  }
  // With mounts, a link leads from the path of its origin to whichever checkout has it.
  const parts =
    settings.isolation && hasMounts ? [] : ['tree', 'home'].map((it) => join(folder, it));
  let isBound = layer.inputs.usesSlot;
  for (const part of parts.filter(existsSync)) isBound ||= await mentions(part, checkout);
  // Its record is flushed at once, and after a power cut must not vouch for files that were not.
  await execa('sync', process.platform === 'darwin' ? [] : ['-f', folder], { reject: false });
  await writeJson(recordOf(folder), { ...layer, isBound });
  await dropOldLayers(project);
  return { folder, origin: checkout };
}
