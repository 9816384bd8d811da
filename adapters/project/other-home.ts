import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { stateError } from '../../domain/engine/errors.js';
import { entriesIn, processListOf, processOf } from '../jobs/process-list.js';
import { readJson } from '../system/files.js';
import { lizaHome } from '../system/places.js';
import { isAlive } from '../system/process-identity.js';

interface Store {
  id: string;
  gitDir: string;
  store: string;
}

function isOurs(home: string): boolean {
  try {
    return realpathSync(home) === realpathSync(lizaHome());
  } catch {
    return false;
  }
}

/** Locks and workflows are kept in LIZA_HOME, so a second one would run, and pay for, each task again. */
export async function assertNoOtherHome(project: Store): Promise<void> {
  const folder = `/projects/${project.id}/`;
  for (const entry of (await entriesIn(processListOf(project))).values()) {
    const record = 'job' in entry ? entry.job : 'lock' in entry ? entry.lock : '';
    if (!record.includes(folder)) continue;
    const home = record.slice(0, record.lastIndexOf(folder));
    if (isOurs(home) || !isAlive(processOf(entry))) continue;
    // A home that was deleted has only orphans, and a copy of the repository has a copy of the list.
    const seen = await readJson<{ gitDir: string }>(join(home, folder, 'repository.json'));
    if (seen?.gitDir !== project.gitDir) continue;
    throw stateError(
      `Liza is running in this repository with LIZA_HOME at ${home}, and this shell has it at ${lizaHome()}. ` +
        'Set LIZA_HOME to the first. To move to the second, run liza down with the first.',
    );
  }
}
