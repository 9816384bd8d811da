import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../../domain/engine/errors.js';
import type { Project } from '../project/project.js';
import { packagePath } from '../system/places.js';
import { tellOfMending } from '../system/set-aside.js';

const PATIENCE_MS = 600_000;

/**
 * Rebuilds the files of the store that have no whole copy. That needs git and the export, while the
 * ledger's readers are synchronous and load little, so a process of its own does it. `missing`
 * names texts that left no trace in the store.
 */
export function rebuildLost(project: Project, ...missing: string[]): void {
  // The stores of a joined host, a plan and a trial have no export and no board of their own.
  if (!existsSync(join(project.store, 'project.json'))) return;
  const program = packagePath('dist', 'programs', 'rebuild', 'main.js');
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [program, JSON.stringify(project), ...missing],
    { encoding: 'utf8', timeout: PATIENCE_MS, maxBuffer: Infinity },
  );
  for (const line of stdout.split('\0').filter(Boolean)) tellOfMending(line);
  if (status === 0) return;
  throw fileError(
    `Files in ${project.store} are damaged, and Liza could not rebuild them: ` +
      `${stderr.trim() || 'it was ended first'}. Mend that, and run this again.`,
  );
}
