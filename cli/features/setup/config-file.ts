import { lstat, mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { assertProvidersExist } from '../../../adapters/project/choose-agents.js';
import { ensureFolder } from '../../../adapters/store/folders.js';
import type { Project } from '../../../adapters/project/project.js';
import { CONFIG_FILE, readConfig } from '../../../adapters/project/user-config.js';
import { unlessMissing, writeText } from '../../../adapters/system/files.js';
import { readUserFile } from '../../../adapters/system/user-file.js';
import { parseConfig } from '../../../domain/input/config/config.js';
import { settingIn, withSettings } from '../../../domain/input/config/edit.js';

/** A repository, or a folder above several. */
type Holder = Pick<Project, 'root'>;

/** The config as written. It throws if that is no valid config. */
export async function configText({ root }: Holder): Promise<string> {
  await readConfig(root);
  return (await readUserFile(join(root, CONFIG_FILE))) ?? '';
}

/** The config's text, if it is a plain file with nothing but `packs`, which other keys can precede. */
export async function onlyPacksIn(project: Project): Promise<string | undefined> {
  const text = await configText(project);
  const isOnly = /^(#.*\n|\n)*packs:/.test(text) && Object.keys(settingIn(text) ?? {}).length === 1;
  return isOnly && (await lstat(join(project.root, CONFIG_FILE))).isFile() ? text : undefined;
}

/** Sets all of these keys or none, keeps the comments, and gives the new text. */
export const changeConfig = (
  project: Holder,
  changes: [key: string, value: string][],
): Promise<string> => editConfig(project, (written) => withSettings(written, changes));

export async function editConfig(
  project: Project | Holder,
  edit: (text: string) => string,
): Promise<string> {
  const changed = edit(await configText(project));
  assertProvidersExist(parseConfig(changed, CONFIG_FILE));
  if ('gitDir' in project) await ensureFolder(project, '.liza');
  else await mkdir(join(project.root, '.liza'), { recursive: true });
  // The file may be a link to settings that several repositories share.
  const file = join(project.root, CONFIG_FILE);
  await writeText((await unlessMissing(realpath(file))) ?? file, changed);
  return changed;
}
