import { join } from 'node:path';
import { LizaError } from '../../domain/engine/errors.js';
import { compact } from '../../domain/input/fields.js';
import { MANIFEST_FILE, parseManifest } from '../../domain/input/config/pack-manifest.js';
import { YamlDocument } from '../../domain/yaml/document.js';
import { isMapping } from '../../domain/yaml/values.js';
import type { Pack } from '../../domain/pack.js';
import { readUserFile } from '../system/user-file.js';
import { packFault } from './contents.js';

// The first two are paid for in every run of a role.
const ROLE_BYTES = 8 * 1024;
const PROMPT_BYTES = 2 * 1024;
const FILE_BYTES = 128 * 1024;
const MODULE_BYTES = 4 * 1024 * 1024;

export async function textIn(folder: string, file: string, most = FILE_BYTES): Promise<string> {
  const text = await readUserFile(join(folder, file), most).catch((error: unknown) => {
    throw error instanceof LizaError ? packFault(error.message.replace(`${folder}/`, '')) : error;
  });
  if (text?.trim()) return text;
  throw packFault(
    text === undefined
      ? `It has no file ${file}, which ${MANIFEST_FILE} calls for. Add it.`
      : `${file} is empty. Write it.`,
  );
}

async function assertSkill(folder: string, name: string): Promise<void> {
  const file = `skills/${name}/SKILL.md`;
  const [head = ''] = /^---[ \t]*\n[^]*?\n(?=---)/.exec(await textIn(folder, file)) ?? [];
  const { value } = new YamlDocument(head, file, 'validation');
  if (isMapping(value) && value.name === name && value.description) return;
  throw packFault(`${file} must start with "name: ${name}" and a description, between --- lines.`);
}

export async function readPack(folder: string, digest: string): Promise<Pack> {
  const { format, ...manifest } = parseManifest(await textIn(folder, MANIFEST_FILE));
  async function texts(files: typeof manifest.roles, most: number): Promise<Pack['roles']> {
    const read: Pack['roles'] = {};
    for (const [role, { file }] of Object.entries(files))
      read[role] = (await textIn(folder, file, most)).trim();
    return read;
  }
  const skills: Pack['skills'] = {};
  for (const [name, { roles }] of Object.entries(manifest.skills)) {
    await assertSkill(folder, name);
    skills[name] = roles;
  }
  for (const { module } of manifest.gates) if (module) await textIn(folder, module, MODULE_BYTES);
  const roles = await texts(manifest.roles, ROLE_BYTES);
  const prompts = await texts(manifest.prompts, PROMPT_BYTES);
  return compact({ ...manifest, digest, roles, prompts, skills });
}
