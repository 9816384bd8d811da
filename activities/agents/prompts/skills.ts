import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { lizaHome, packagePath } from '../../../adapters/system/places.js';

const SKILL_NAME = /^[a-z\d][a-z\d-]*$/;

/** The installed copy comes first, since the person may have edited it. */
export function skillPath(name: string): string | undefined {
  if (!SKILL_NAME.test(name)) return undefined;
  const folders = [join(lizaHome(), 'skills'), packagePath('contracts', 'skills')];
  return folders.map((folder) => join(folder, name, 'SKILL.md')).find(existsSync);
}
