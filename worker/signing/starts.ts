import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Payload } from '@temporalio/common';
import { isDisowned } from '../../adapters/project/disowning.js';
import type { Project } from '../../adapters/project/project.js';
import { createJson, listFolder, readJson } from '../../adapters/system/files.js';
import { ENGINE_VERSION } from '../../domain/engine/version.js';
import type { ForgeryAlarm } from './alarm.js';
import type { SigningKey } from './key.js';
import { sealedIn, verify, type Claims, type Memory } from './seal.js';

/** How a run began. Whoever started it chose the input; the rest is the server's word. */
export interface WorkflowStart {
  workflow: string;
  type: string;
  queue: string;
  run: string;
  /** Another than `run` after a reset. */
  originalRun: string;
  /** The run that it continues, or else its parent's, or ''. */
  startedByRun: string;
  time: number;
  input?: Payload | null;
}

export interface Admission extends Memory {
  /** Later than all that earlier runs have seen. */
  begunAt: number;
}

export type StartCheck = Admission | 'unsigned' | 'copy' | 'disowned';

const DAY_MS = 86_400_000;
const DAYS_KEPT = 3;

type Timestamp = { seconds?: unknown; nanos?: number | null } | null | undefined;

export const millisecondsOf = (time: Timestamp): number =>
  Number(time?.seconds ?? 0) * 1000 + Math.floor((time?.nanos ?? 0) / 1e6);

/** A signed start is good for one run, within a day. So only the last days need be remembered. */
async function isFirstUse(
  { home }: Project,
  { id, at }: Claims,
  start: WorkflowStart,
): Promise<boolean> {
  if (start.time - at > DAY_MS) return false;
  const [folder, day] = [join(home, 'starts'), Math.floor(at / DAY_MS)];
  const file = join(folder, String(day), Buffer.from(id).toString('hex'));
  try {
    if (!(await readJson(file)) && (await createJson(file, start.run))) {
      const old = (await listFolder(folder)).filter((name) => Number(name) <= day - DAYS_KEPT);
      for (const name of old) await rm(join(folder, name), { recursive: true, force: true });
    }
    return (await readJson(file)) === start.run;
  } catch {
    // On a full disk, no run has used it yet.
    return true;
  }
}

export async function judgeStart(
  project: Project,
  key: SigningKey,
  start: WorkflowStart,
): Promise<StartCheck> {
  const { workflow, type, queue, startedByRun, time } = start;
  const claims = verify(key, ['start', workflow, type, queue, startedByRun], sealedIn(start.input));
  if (!claims) return 'unsigned';
  if (claims.engine !== ENGINE_VERSION || (await isDisowned(project, time))) return 'disowned';
  // A reset would bring back a state that the ledger has left behind.
  if (start.originalRun !== start.run) return 'copy';
  // The server lets a run be continued only once.
  if (claims.memory) return { ...claims.memory, begunAt: Math.max(time, claims.at) };
  if (!(await isFirstUse(project, claims, start))) return 'copy';
  return { floor: time, seen: [], begunAt: time };
}

/** A run from before this key is no sign of an intruder. It only starts again from the ledger. */
export async function tellOfStart(
  alarm: ForgeryAlarm,
  key: SigningKey,
  { type, workflow, time }: WorkflowStart,
  verdict: Exclude<StartCheck, Admission>,
): Promise<void> {
  if (verdict === 'disowned' || (verdict === 'unsigned' && time < key.since)) return;
  await alarm({ what: 'start', name: type, workflow, isCopy: verdict === 'copy' });
}
