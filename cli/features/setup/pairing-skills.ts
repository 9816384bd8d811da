import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { LizaError } from '../../../domain/engine/errors.js';
import type { Pack } from '../../../domain/pack.js';
import { entryAt, removePath } from '../../../adapters/system/paths.js';
import { resolved } from './disk.js';
import { listFolder, readText } from '../../../adapters/system/files.js';
import { isInside } from '../../../adapters/system/places.js';
import {
  digestOf,
  filesInFolder,
  writeFiles,
  type PackFiles,
} from '../../../adapters/packs/contents.js';
import { isSkillCopy, MARK, MARK_FILE } from '../../../adapters/packs/skill-copies.js';
import { packSkillFolders } from '../../../adapters/packs/skills.js';

const markOf = (files: PackFiles): string => `${MARK}${digestOf(files)}\n*\n`;

async function filesOfSkill(folder: string): Promise<PackFiles> {
  const files = await filesInFolder(folder);
  files.delete(MARK_FILE);
  return files;
}

async function isEdited(copy: string): Promise<boolean> {
  try {
    return markOf(await filesOfSkill(copy)) !== readFileSync(join(copy, MARK_FILE), 'utf8');
  } catch (error) {
    if (error instanceof LizaError) return true;
    throw error;
  }
}

/** Gives the copies that it left because they were edited. */
async function renewIn(folder: string, skills: Map<string, string>): Promise<string[]> {
  const edited: string[] = [];
  for (const name of new Set([...(await listFolder(folder)), ...skills.keys()])) {
    const [copy, original] = [join(folder, name), skills.get(name)];
    const files = original && (await filesOfSkill(original));
    if (await entryAt(copy)) {
      if (!(await isSkillCopy(copy))) continue;
      if (files && markOf(files) === (await readText(join(copy, MARK_FILE)))) continue;
      if (await isEdited(copy)) {
        edited.push(copy);
        continue;
      }
      await removePath(copy);
    }
    if (!files) continue;
    const mark = { bytes: Buffer.from(markOf(files)), isExecutable: false };
    await writeFiles(copy, new Map([[MARK_FILE, mark], ...files]));
  }
  return edited;
}

/**
 * Puts the packs' skills where these CLIs find a repository's own, and takes out those that are
 * gone. Gives the warnings.
 */
export async function renewPairingSkills(
  root: string,
  packs: Pack[],
  clis: string[],
): Promise<string[]> {
  const isWanted = {
    '.claude/skills': clis.includes('claude'),
    '.agents/skills': clis.some((cli) => cli !== 'claude'),
  };
  // One may be a link to the other, or to a folder that other projects share.
  const folders = new Map<string, boolean>();
  for (const [path, wanted] of Object.entries(isWanted)) {
    const folder = resolved(join(root, path));
    folders.set(folder, wanted || Boolean(folders.get(folder)));
  }
  const skills = packSkillFolders(packs);
  const warnings: string[] = [];
  for (const [folder, wanted] of folders) {
    if (isInside(folder, resolved(root))) {
      for (const copy of await renewIn(folder, wanted ? skills : new Map<string, string>()))
        warnings.push(`Kept ${relative(root, copy)}, which you edited. It is out of date.`);
    } else if (wanted && skills.size) {
      warnings.push(`The packs' skills were not put in ${folder}: it is outside the repository.`);
    }
  }
  return warnings;
}
