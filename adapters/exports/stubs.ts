import { appendFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Project } from '../project/project.js';
import { readText } from '../system/files.js';
import { parseLine } from '../store/events.js';

/** What stands for a finished task in `state.yaml`. */
export interface Stub {
  version: string;
  hash: string;
  yaml: string;
}

// Only a cache. Without it, each new worker would render every finished task again.
const fileOf = ({ home }: Project): string => join(home, 'exported-stubs.jsonl');

export async function keptStubs(project: Project): Promise<Map<string, Stub>> {
  const lines = (await readText(fileOf(project)))?.split('\n') ?? [];
  return new Map(lines.flatMap(parseLine<Stub>).map((stub) => [stub.version, stub]));
}

export async function keepStubs(project: Project, stubs: Stub[]): Promise<void> {
  if (!stubs.length) return;
  await mkdir(project.home, { recursive: true });
  await appendFile(fileOf(project), stubs.map((stub) => `\n${JSON.stringify(stub)}`).join(''));
}

export const forgetStubs = (project: Project): Promise<void> =>
  rm(fileOf(project), { force: true });
