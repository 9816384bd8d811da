import { join } from 'node:path';
import pLimit from 'p-limit';
import { listSome } from '../../domain/engine/text.js';
import { noteEvent } from '../store/events.js';
import { sha256 } from '../store/texts.js';
import { readJson, writeJson } from '../system/files.js';
import type { Project } from './project.js';

/** By test file, how often it has failed and then passed on one tree. */
type Flakes = Record<string, number>;

const fileOf = ({ store }: Project): string => join(store, 'flakes.json');
const inTurn = pLimit(1);

export const knownFlakes = async (project: Project): Promise<Flakes> =>
  (await readJson<Flakes>(fileOf(project))) ?? {};

export async function areKnownFlakes(project: Project, files: string[] = []): Promise<boolean> {
  const known = await knownFlakes(project);
  return files.length > 0 && files.every((file) => Object.hasOwn(known, file));
}

export const rememberFlakes = (project: Project, files: string[]): Promise<void> =>
  inTurn(async () => {
    const known = new Map(Object.entries(await knownFlakes(project)));
    const news = files.filter((file) => !known.has(file));
    for (const file of files) known.set(file, (known.get(file) ?? 0) + 1);
    await writeJson(fileOf(project), Object.fromEntries(known));
    const detail = `${listSome(news)} failed and then passed with no change. Liza runs it again when it fails.`;
    if (news.length)
      await noteEvent(project, { key: `flaky:${sha256(detail)}`, action: 'flaky_test', detail });
  });
