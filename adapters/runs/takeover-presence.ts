import { join } from 'node:path';
import { LizaError, validationError } from '../../domain/engine/errors.js';
import type { Project } from '../project/project.js';
import { readJson, writeJson } from '../system/files.js';
import { identify, isAlive, type ProcessIdentity } from '../system/process-identity.js';
import { lockHolder, tryLock } from '../system/process-lock.js';

// The task's record says that a person took it over. Only processes can say if they are still there.

const lockOf = (project: Project, id: string): string => join(project.home, 'takeovers', id);
const programFile = (project: Project, id: string): string =>
  join(lockOf(project, id), 'program.json');

/** The program may outlive a `liza takeover` that is killed, and go on writing. */
export async function noteProgram(project: Project, id: string, pid: number): Promise<void> {
  const program = identify(pid);
  if (program) await writeJson(programFile(project, id), program);
}

const occupied = (id: string, holder?: ProcessIdentity): LizaError =>
  validationError(
    `Task ${id} is taken over in another terminal${holder ? ` (process ${holder.pid})` : ''}. ` +
      'Exit there first. Nothing was changed.',
  );

/** Does `work` as the only one at the task's worktree, or refuses. */
export async function whileAlone<T>(
  project: Project,
  id: string,
  work: () => Promise<T>,
): Promise<T> {
  const release = await tryLock(lockOf(project, id));
  if (!release) throw occupied(id, await lockHolder(lockOf(project, id)));
  try {
    const program = await readJson<ProcessIdentity>(programFile(project, id));
    if (program && isAlive(program)) throw occupied(id, program);
    return await work();
  } finally {
    await release();
  }
}
