// A stop that the project's workflow could not be told of. The next to reach the server tells it.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Project } from '../adapters/project/project.js';
import { readText } from '../adapters/system/files.js';

// The two may be on different disks.
const filesOf = ({ store, home }: Project): string[] =>
  [store, home].map((folder) => join(folder, 'stop.wanted'));

/** A full disk loses the reason, but takes the empty file. */
export async function leaveStop(project: Project, reason = ''): Promise<void> {
  await Promise.allSettled(filesOf(project).map((file) => writeFile(file, reason)));
}

export const isStopPending = (project: Project): boolean => filesOf(project).some(existsSync);

export async function takeStop(
  project: Project,
  tell: (reason?: string) => Promise<void>,
): Promise<void> {
  if (!isStopPending(project)) return;
  await tell((await Promise.all(filesOf(project).map(readText))).find(Boolean));
  await Promise.all(filesOf(project).map((file) => rm(file, { force: true })));
}
