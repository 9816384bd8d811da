import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExtraSlot } from '../../domain/engine/project/project.js';
import type { AgentChoice } from '../../domain/settings.js';
import { listFolder, readJson, writeJson } from '../system/files.js';
import { isAlive, type ProcessIdentity } from '../system/process-identity.js';
import type { Project } from './project.js';

/** The slot that a running `liza agent` offers. It lasts as long as that process. */
interface ExtraSlotOffer extends ExtraSlot {
  choice?: AgentChoice;
  process: ProcessIdentity;
}

const folderOf = (project: Project): string => join(project.home, 'guests');
const fileOf = (project: Project, id: string): string => join(folderOf(project), `${id}.json`);

export const offerSlot = (project: Project, offer: ExtraSlotOffer): Promise<void> =>
  writeJson(fileOf(project, offer.id), offer);

export const withdrawSlot = (project: Project, id: string): Promise<void> =>
  rm(fileOf(project, id), { force: true });

export const extraSlotNamed = (project: Project, id: string): Promise<ExtraSlotOffer | undefined> =>
  readJson<ExtraSlotOffer>(fileOf(project, id));

export async function offeredSlots(project: Project): Promise<ExtraSlot[]> {
  const extraSlots: ExtraSlot[] = [];
  for (const name of (await listFolder(folderOf(project))).sort()) {
    const offer =
      name.endsWith('.json') && (await extraSlotNamed(project, name.slice(0, -'.json'.length)));
    if (offer && isAlive(offer.process)) extraSlots.push({ id: offer.id, role: offer.role });
    else if (offer) await withdrawSlot(project, offer.id);
  }
  return extraSlots;
}
