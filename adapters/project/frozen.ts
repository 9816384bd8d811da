import { noteEvent } from '../store/events.js';
import type { Project } from './project.js';
import { endProcess, type ProcessIdentity } from '../system/process-identity.js';
import { FROZEN_AFTER_S } from '../system/pulse.js';

/** Ends a frozen process so that a new one can start, and gives the words of the alert. */
export async function endFrozen(
  project: Project,
  name: string,
  frozen: ProcessIdentity,
): Promise<string> {
  await endProcess(frozen, 0);
  const { pid, started } = frozen;
  const detail = `The ${name} (pid ${pid}) was frozen for ${FROZEN_AFTER_S} seconds, so Liza replaces it. No work is lost.`;
  const event = { key: `frozen:${pid}@${started}`, action: 'process_frozen', detail };
  // A full disk must not keep the new one from starting.
  await noteEvent(project, event).catch(() => undefined);
  return detail;
}
