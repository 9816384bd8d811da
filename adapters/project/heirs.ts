import { join, resolve } from 'node:path';
import { listFolder, readJson } from '../system/files.js';
import { lizaHome } from '../system/places.js';
import { identityFile } from './project.js';
import { storedSettings } from '../records/settings.js';

/** The repositories that were last started from `top`, whatever its config says now. */
export async function heirsOf(top: string): Promise<{ name: string; root: string }[]> {
  async function heirIn(id: string): Promise<{ name: string; root: string }[]> {
    const seenFile = join(lizaHome(), 'projects', id, 'repository.json');
    const { gitDir } = (await readJson<{ gitDir: string }>(seenFile)) ?? {};
    const identity = gitDir && (await readJson<{ root: string }>(identityFile(gitDir)));
    if (!identity) return [];
    const root = resolve(gitDir, identity.root);
    const { repo, inheritsFrom } = (await storedSettings({ store: join(gitDir, 'liza') })) ?? {};
    return repo && inheritsFrom && resolve(root, inheritsFrom) === top
      ? [{ name: repo, root }]
      : [];
  }
  const ids = await listFolder(join(lizaHome(), 'projects'));
  // Another project's damaged store is no concern of this one.
  return (await Promise.all(ids.map((id) => heirIn(id).catch(() => [])))).flat();
}
