import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExtraSlot } from '../../domain/engine/project/project.js';
import type { AgentChoice } from '../../domain/settings.js';
import type { Project } from './project.js';
import { listFolder, readJson, writeJson } from '../system/files.js';
import { isAlive, type ProcessIdentity } from '../system/process-identity.js';

/** The slot that a running `liza agent` offers. It lasts as long as that process. */
interface ExtraSlotOffer extends ExtraSlot {
  choice?: AgentChoice;
  process: ProcessIdentity;
}

const folderOf = (project: Project): string => join(project.home, 'guests');
const fileOf = (project: Project, id: string): string => join(folderOf(project), `${id}.json`);

export const offerSlot = (project: Project, seat: ExtraSlotOffer): Promise<void> =>
  writeJson(fileOf(project, seat.id), seat);

export const withdrawSlot = (project: Project, id: string): Promise<void> =>
  rm(fileOf(project, id), { force: true });

export const seatOf = (project: Project, id: string): Promise<ExtraSlotOffer | undefined> =>
  readJson<ExtraSlotOffer>(fileOf(project, id));

export async function offeredSlots(project: Project): Promise<ExtraSlot[]> {
  const extraSlots: ExtraSlot[] = [];
  for (const name of (await listFolder(folderOf(project))).sort()) {
    const seat = name.endsWith('.json') && (await seatOf(project, name.slice(0, -'.json'.length)));
    if (seat && isAlive(seat.process)) extraSlots.push({ id: seat.id, role: seat.role });
    else if (seat) await withdrawSlot(project, seat.id);
  }
  return extraSlots;
}
