import { assertNoClashes, builtInRoles } from '../../../adapters/packs/clashes.js';
import { keptPack, loadPacks } from '../../../adapters/packs/packs.js';
import { renewPairingSkills } from './pairing-skills.js';
import { resolveSettings } from '../../../adapters/project/resolve-settings.js';
import { PIPELINE_FILE, readConfig, readPipeline } from '../../../adapters/project/user-config.js';
import { resolved } from './disk.js';
import { readManifest } from './manifest.js';
import { lizaHome } from '../../../adapters/system/places.js';
import { LizaError } from '../../../domain/engine/errors.js';
import { withPack } from '../../../domain/input/config/edit.js';
import type { Pipeline } from '../../../domain/input/pipeline/pipeline.js';
import type { Pack, PackEntry } from '../../../domain/pack.js';
import type { Config } from '../../../domain/settings.js';
import type { Place } from '../../shared/base.js';
import { editConfig } from './config-file.js';

interface Fetched {
  pack: Pack;
  entry: PackEntry;
}

/** By pack, what takes its place. Undefined removes it. */
export type PackChanges = Map<string, Fetched | undefined>;

/** The role would go on working, with no instructions. */
function assertRolesStay(pipeline: Pipeline, old: Pack, next?: Pack): void {
  const lost = Object.keys(pipeline.roles).find(
    (role) =>
      Object.hasOwn(old.roles, role) &&
      !Object.hasOwn(next?.roles ?? {}, role) &&
      !pipeline.roles[role]?.['prompt-file'],
  );
  if (!lost) return;
  throw new LizaError(
    'pipeline_config',
    `${PIPELINE_FILE} uses the role ${lost}, which would go with the pack ${old.name}. First take the role out, or give it a prompt-file.`,
  );
}

/** What is allowed, since a later pipeline may have it, but may be a slip. */
async function idleParts(pack: Pack, pipeline: Pipeline, packs: Pack[]): Promise<string[]> {
  const known = [
    ...(await builtInRoles()),
    ...[pipeline, ...packs].flatMap(({ roles }) => Object.keys(roles)),
  ];
  const roles = new Set([...Object.keys(pack.prompts), ...Object.values(pack.skills).flat()]);
  const hasPair = (pair: string): boolean => Object.hasOwn(pipeline['role-pairs'], pair);
  return [
    ...[...roles]
      .filter((role) => !known.includes(role))
      .map((role) => `The pack ${pack.name} speaks to ${role}, which is no role here.`),
    ...pack.gates
      .filter(({ pairs }) => pairs && !pairs.some(hasPair))
      .map(({ name }) => `The gate ${name} will not run: the pipeline has none of its pairs.`),
  ];
}

/** Throws if the project could not run after these changes. Gives the warnings. */
export async function vetPackChanges(
  { project, repository, say }: Place,
  config: Config,
  changes: PackChanges,
): Promise<string[]> {
  const { root } = project;
  const pipeline = await readPipeline(root);
  const entries = Object.entries(config.packs ?? {});
  for (const [name, entry] of entries.filter(([name]) => changes.has(name))) {
    const old = await keptPack(entry);
    if (old) assertRolesStay(pipeline, old, changes.get(name)?.pack);
  }
  const arriving = [...changes.values()].flatMap((change) => change?.pack ?? []);
  if (!arriving.length) return [];

  const staying = Object.fromEntries(entries.filter(([name]) => !changes.has(name)));
  const packs = [...(await loadPacks(root, { packs: staying }, say)), ...arriving];
  const { checks } = await resolveSettings(project, repository.top, config);
  await assertNoClashes(packs, { root, pipeline, checks });
  return (await Promise.all(arriving.map((pack) => idleParts(pack, pipeline, packs)))).flat();
}

/** Gives the packs' skills to the CLIs that pairing is on for. What goes wrong is only a warning. */
export async function offerSkills(root: string): Promise<string[]> {
  try {
    const clis = (await readManifest(resolved(lizaHome()))).activations.map(({ cli }) => cli);
    const packs = clis.length ? await loadPacks(root, await readConfig(root)) : [];
    return await renewPairingSkills(root, packs, clis);
  } catch (error) {
    if (!(error instanceof LizaError)) throw error;
    return [`The packs' skills were not renewed for pairing. ${error.message}`];
  }
}

export const savePackChanges = ({ project }: Place, changes: PackChanges): Promise<string> =>
  editConfig(project, (text) =>
    [...changes].reduce((edited, [name, change]) => withPack(edited, name, change?.entry), text),
  );
