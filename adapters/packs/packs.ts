import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { configError, LizaError, notFoundError } from '../../domain/engine/errors.js';
import { MANIFEST_FILE } from '../../domain/input/config/pack-manifest.js';
import { compact } from '../../domain/input/fields.js';
import { parseSource } from '../../domain/input/pack-source.js';
import type { Pack, PackEntry, PackSource } from '../../domain/pack.js';
import type { Config } from '../../domain/settings.js';
import { packFolder } from '../system/places.js';
import { digestOf, filesInFolder, packFault, type PackFiles } from './contents.js';
import { filesInGit } from './from-git.js';
import { filesInNpm } from './from-npm.js';
import { readPack } from './read-pack.js';
import { isIntact, shelve, withScratch } from './shelf.js';
import { vetPipelines } from './vet-pipelines.js';

const FETCH_MS = 120_000;

const noManifest = (): LizaError =>
  packFault(`It has no ${MANIFEST_FILE} at its top. Name the folder that holds one.`);

async function filesOf(
  root: string,
  source: PackSource,
  pin?: string,
): Promise<{ files: PackFiles; pin?: string }> {
  if (source.kind !== 'folder') {
    return withScratch((folder) =>
      source.kind === 'git'
        ? filesInGit(source, pin, { folder, timeoutMs: FETCH_MS })
        : filesInNpm(source, pin, { folder, timeoutMs: FETCH_MS, root }),
    );
  }
  const folder = resolve(root, source.path);
  if (!existsSync(folder)) {
    const message = 'There is no such folder. Check the path. For a package, write npm:NAME.';
    throw notFoundError(message);
  }
  if (!existsSync(join(folder, MANIFEST_FILE))) throw noManifest();
  return { files: await filesInFolder(folder) };
}

/** Fetches and keeps a pack. Given a pin and a digest, it accepts exactly that one. */
export async function fetchPack(
  root: string,
  wanted: Pick<PackEntry, 'source'> & Partial<PackEntry>,
): Promise<{ pack: Pack; entry: PackEntry }> {
  const source = parseSource(wanted.source);
  try {
    const { files, pin } = await filesOf(root, source, wanted.pin);
    if (!files.has(MANIFEST_FILE)) throw noManifest();
    const digest = digestOf(files);
    if (digest !== (wanted.digest ?? digest)) {
      throw packFault(
        'Its files differ from those that the config pins. Restore them, or accept them with liza pack update.',
      );
    }
    const pack = await shelve(files, async (folder) => {
      const read = await readPack(folder, digest);
      await vetPipelines(read, folder);
      return read;
    });
    return { pack, entry: compact({ source: wanted.source, pin, digest }) };
  } catch (error) {
    if (!(error instanceof LizaError)) throw error;
    throw new LizaError(error.code, `The pack at ${wanted.source}: ${error.message}`);
  }
}

/** Undefined if this machine has no sound copy. */
export const keptPack = async (entry: PackEntry): Promise<Pack | undefined> =>
  (await isIntact(entry)) ? readPack(packFolder(entry), entry.digest) : undefined;

/** The config's packs. Only one that this machine lacks is fetched, as it was pinned. */
export async function loadPacks(
  root: string,
  { packs: entries = {} }: Pick<Config, 'packs'>,
  say?: (line: string) => void,
): Promise<Pack[]> {
  const packs: Pack[] = [];
  for (const [name, entry] of Object.entries(entries)) {
    const kept = await keptPack(entry);
    if (!kept) say?.(`Fetching the pack ${name} from ${entry.source}`);
    const pack = kept ?? (await fetchPack(root, entry)).pack;
    if (pack.name !== name) {
      const message = `packs.${name} in .liza/config.yaml is the pack ${pack.name}. Give it that name.`;
      throw configError(message);
    }
    packs.push(pack);
  }
  return packs;
}
