import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../domain/engine/errors.js';
import { listFolder } from './files.js';

/** Links each entry of `source` into `target`, unless that has one of the name. */
export async function linkInto(
  target: string,
  source: string,
  takes: (name: string) => boolean = () => true,
): Promise<void> {
  await mkdir(target, { recursive: true });
  for (const name of (await listFolder(source)).filter(takes)) {
    await symlink(join(source, name), join(target, name)).catch((error: unknown) => {
      if (!hasCode(error, 'EEXIST')) throw error;
    });
  }
}
