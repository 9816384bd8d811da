import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Guest } from '../../domain/engine/project/project.js';
import type { AgentChoice } from '../../domain/settings.js';
import type { Project } from './project.js';
import { listFolder, readJson, writeJson } from '../system/files.js';
import { isAlive, type ProcessIdentity } from '../system/process-identity.js';

/** The slot that a running `liza agent` offers. It lasts as long as that process. */
interface GuestSeat extends Guest {
  choice?: AgentChoice;
  process: ProcessIdentity;
}

const folderOf = (project: Project): string => join(project.home, 'guests');
const fileOf = (project: Project, id: string): string => join(folderOf(project), `${id}.json`);

export const offerSeat = (project: Project, seat: GuestSeat): Promise<void> =>
  writeJson(fileOf(project, seat.id), seat);

export const withdrawSeat = (project: Project, id: string): Promise<void> =>
  rm(fileOf(project, id), { force: true });

export const seatOf = (project: Project, id: string): Promise<GuestSeat | undefined> =>
  readJson<GuestSeat>(fileOf(project, id));

export async function livingGuests(project: Project): Promise<Guest[]> {
  const guests: Guest[] = [];
  for (const name of (await listFolder(folderOf(project))).sort()) {
    const seat = name.endsWith('.json') && (await seatOf(project, name.slice(0, -'.json'.length)));
    if (seat && isAlive(seat.process)) guests.push({ id: seat.id, role: seat.role });
    else if (seat) await withdrawSeat(project, seat.id);
  }
  return guests;
}
