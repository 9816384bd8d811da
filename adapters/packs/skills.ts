import { join } from 'node:path';
import type { Pack } from '../../domain/pack.js';
import { packFolder } from '../system/places.js';

/** By name, the folder of each skill that these packs bring. It holds a SKILL.md. */
export const packSkillFolders = (packs: Pack[] = []): Map<string, string> =>
  new Map(
    packs.flatMap((pack) =>
      Object.keys(pack.skills).map((name) => [name, join(packFolder(pack), 'skills', name)]),
    ),
  );

export function packSkillPath(packs: Pack[] | undefined, name: string): string | undefined {
  const folder = packSkillFolders(packs).get(name);
  return folder && join(folder, 'SKILL.md');
}

export const packSkillsOf = (packs: Pack[] = [], role: string): string[] =>
  packs.flatMap(({ skills }) => Object.keys(skills).filter((name) => skills[name]?.includes(role)));
