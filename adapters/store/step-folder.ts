import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { StepAddress } from '../../domain/engine/task/step.js';
import type { Project } from '../project/project.js';
import { endJob } from '../jobs/job.js';
import { listFolder } from '../system/files.js';

// A step's folder holds its jobs, each in a folder of its own, its result, and its stop file.

export const runsFolder = (project: Project): string => join(project.home, 'runs');

export const taskFolder = (project: Project, task: Omit<StepAddress, 'step'>): string =>
  join(runsFolder(project), `${task.id}@${task.sequence}`);

export const stepFolder = (project: Project, address: StepAddress): string =>
  join(taskFolder(project, address), String(address.step));

/** The tasks that have a folder, whether or not the ledger knows them. */
export async function tasksOnDisk(project: Project): Promise<Omit<StepAddress, 'step'>[]> {
  return (await listFolder(runsFolder(project))).flatMap((name) => {
    const [, id, sequence] = /^(.+)@(\d+)$/.exec(name) ?? [];
    return id ? { id, sequence: Number(sequence) } : [];
  });
}

export const highestSequence = async (project: Project): Promise<number> =>
  (await tasksOnDisk(project)).reduce((highest, { sequence }) => Math.max(highest, sequence), 0);

export const queueFolder = (project: Project): string => join(runsFolder(project), '@queue');

export const stopFileOf = (folder: string): string => join(folder, 'stop');

export const jobFolder = (folder: string, name: string): string => join(folder, 'jobs', name);

export async function jobsOf(folder: string): Promise<string[]> {
  return (await listFolder(join(folder, 'jobs'))).sort().map((name) => jobFolder(folder, name));
}

export async function endJobsOf(folder: string): Promise<void> {
  await Promise.all((await jobsOf(folder)).map(endJob));
}

/** Ends what the step is running, and keeps it from starting anything more. */
export async function stopStep(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(stopFileOf(folder), '');
  } finally {
    await endJobsOf(folder);
  }
}

/** The step numbers that have a folder, oldest first. */
export async function stepsOf(
  project: Project,
  task: Omit<StepAddress, 'step'>,
): Promise<number[]> {
  const names = await listFolder(taskFolder(project, task));
  return names
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => a - b);
}
