import { join } from 'node:path';
import pLimit from 'p-limit';
import { readJson, writeJson } from '../system/files.js';
import type { Project } from './project.js';

const MOST_KEPT = 50;

const fileOf = ({ store }: Project): string => join(store, 'contested.json');
const inTurn = pLimit(1);

/** The files in which tasks have lately conflicted. */
export const contestedFiles = async (project: Project): Promise<string[]> =>
  (await readJson<string[]>(fileOf(project)).catch(() => undefined)) ?? [];

export const noteContested = (project: Project, files: string[]): Promise<void> =>
  inTurn(async () => {
    const all = new Set([...files, ...(await contestedFiles(project))]);
    await writeJson(fileOf(project), [...all].slice(0, MOST_KEPT));
  });
