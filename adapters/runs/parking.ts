import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import {
  parkingAfter,
  type Parking,
  type ProviderFailure,
} from '../../domain/scheduling/provider-failure.js';
import { headline } from '../../domain/engine/text.js';
import { noteEvent } from '../store/events.js';
import type { Project } from '../project/project.js';
import type { Step } from './step.js';
import { listFolder, readJson, writeJson } from '../system/files.js';

// A limit belongs to this host's login. It is on disk before the run that met it has reported, so
// that not even a run which has been granted already goes to that provider.

const folderOf = (project: Project): string => join(project.home, 'parked');
const fileOf = (project: Project, provider: string): string =>
  join(folderOf(project), `${provider}.json`);

/** By provider, those that no run may go to now. */
export async function parkedProviders(project: Project): Promise<Map<string, Parking>> {
  const parked = new Map<string, Parking>();
  for (const name of await listFolder(folderOf(project))) {
    const parking =
      name.endsWith('.json') && (await readJson<Parking>(join(folderOf(project), name)));
    if (parking && Date.parse(parking.until) > Date.now())
      parked.set(name.slice(0, -'.json'.length), parking);
  }
  return parked;
}

/** Takes note of how a run that began at `started` fared with its provider. */
async function note(
  { project, task }: Step,
  provider: string,
  started: string,
  failure?: ProviderFailure,
): Promise<void> {
  const file = fileOf(project, provider);
  const before = await readJson<Parking>(file);
  const named = failure && {
    ...failure,
    message: `${provider}: ${headline(failure.message, 600)}`,
  };
  const after = parkingAfter(before, { started, now: Date.now(), failure: named });
  if (after === before) return;
  if (!after) return rm(file, { force: true });
  await writeJson(file, after);
  const detail = `No run goes to it before ${after.until}. ${after.reason}`;
  await noteEvent(project, {
    key: `parked:${provider}:${after.since}`,
    action: 'provider_unavailable',
    task: task.id,
    detail,
  });
}

// In turn, so that runs which fail together raise one alert.
const inTurn = pLimit(1);
export const noteService: typeof note = (...run) => inTurn(note, ...run);

export const unparkAll = (project: Project): Promise<void> =>
  rm(folderOf(project), { recursive: true, force: true });
