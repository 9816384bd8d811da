import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeJson } from '../system/files.js';
import { linkInto } from '../system/links.js';
import type { HookEntries } from './hook-entries.js';

const EXTENSION = 'liza-guards';
/** What gemini reads in a home, beside its own folder. */
const BESIDE = ['.agents', '.env'];
/** They hold the conversations, which must outlast the run. */
const LASTING = ['tmp', 'history'];

/**
 * gemini takes no settings for one run. So `home` is made a home of links to all that is in the
 * person's `folder`, with one more extension, which holds the hooks.
 */
export async function makeGeminiHome(
  home: string,
  folder: string,
  hooks: HookEntries,
): Promise<void> {
  const extensions = join(home, '.gemini', 'extensions');
  for (const name of LASTING) await mkdir(join(folder, name), { recursive: true });
  await linkInto(home, dirname(folder), (name) => BESIDE.includes(name));
  // A link to a lock that another gemini holds just now would never be released.
  await linkInto(dirname(extensions), folder, (name) => !/^extensions$|\.lock$/.test(name));
  await linkInto(extensions, join(folder, 'extensions'), (name) => name !== EXTENSION);
  const manifest = { name: EXTENSION, version: '1.0.0' };
  await writeJson(join(extensions, EXTENSION, 'gemini-extension.json'), manifest);
  await writeJson(join(extensions, EXTENSION, 'hooks', 'hooks.json'), { hooks });
}
