import { join } from 'node:path';
import { readJson, writeJson } from '../system/files.js';
import type { Project } from './project.js';

type Home = Pick<Project, 'home'>;

const fileOf = ({ home }: Home): string => join(home, 'disowned.json');

/** Has the workflows that now run ended and started again from the ledger, as a new key does. */
export const disownWorkflows = (project: Home): Promise<void> =>
  writeJson(fileOf(project), Date.now());

export const isDisowned = async (project: Home, startedAt: number): Promise<boolean> =>
  startedAt < ((await readJson<number>(fileOf(project))) ?? 0);
