import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { branchState, moveBranch, trustedTip } from '../../adapters/branches/integration.js';
import { Git } from '../../adapters/git/git.js';
import { readKept, writeKept } from '../../adapters/memory/kept-file.js';
import type { Project } from '../../adapters/project/project.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import { type Settings, settingsFile } from '../../adapters/records/settings.js';
import { Ledger } from '../../adapters/store/ledger.js';
import { readJson, readText, writeJson, writeText } from '../../adapters/system/files.js';
import { gitError } from '../../domain/engine/errors.js';
import { isPaid, nextStep } from '../../domain/engine/task/step.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import { siblingsOf } from '../agents/prompts/surroundings.js';
import { learnedNeeds, NEEDS_FILE } from '../jobs/base-needs.js';
import { keepTexts, textsIn } from './texts.js';

/** All that a step reads of the home's state. */
export interface Briefing {
  /** Rises with each, so that one which arrives late cannot set a host's branch or settings back. */
  serial: number;
  settings: Settings;
  tip: string;
  texts: string[];
  /** By path in the store, what prompts quote and what the sandbox has learned. Null if there is no such file. */
  files: Record<string, string | null>;
  memory?: Record<(typeof MEMORY)[number], string>;
}

const MEMORY = ['lessons.md', 'context.md'] as const;
const MOST_RELATIVES = 30;

const inTurn = pLimit(1);
const serialFile = ({ store }: Project, name: string): string => join(store, `${name}.serial`);

async function forPrompts(project: Project, task: Assignment): Promise<Partial<Briefing>> {
  const ledger = new Ledger(project);
  const files: Briefing['files'] = {};
  for (const path of ['ledger/course.json', 'memory/seen.json'])
    files[path] = (await readText(join(project.store, path))) ?? null;
  for (const ids of [[task.id], task.parents ?? [], siblingsOf(ledger.pipelineState(), task)]) {
    for (const one of ids.slice(0, MOST_RELATIVES).flatMap((id) => ledger.task(id) ?? []))
      files[`ledger/open/${one.id}.json`] = JSON.stringify({ ...one, history: [] });
  }
  const [lessons = '', context = ''] = await Promise.all(MEMORY.map((it) => readKept(project, it)));
  return { files, memory: { 'lessons.md': lessons, 'context.md': context } };
}

export const writeBriefing = (project: Project, task: Assignment): Promise<Briefing> =>
  inTurn(async () => {
    const place = await openRepoContext(project);
    const file = serialFile(project, 'briefings');
    const serial = Math.max(Date.now(), ((await readJson<number>(file)) ?? 0) + 1);
    await writeJson(file, serial);
    const quoted = isPaid(nextStep(task)) ? await forPrompts(project, task) : {};
    return {
      ...{ serial, settings: place.settings, tip: await trustedTip(place) },
      ...quoted,
      texts: textsIn(project, task),
      files: { ...quoted.files, [NEEDS_FILE]: JSON.stringify(await learnedNeeds(project)) },
    };
  });

async function mirror(path: string, text: string | null): Promise<void> {
  if (text === null) await rm(path, { force: true });
  else if (text !== (await readText(path))) await writeText(path, text);
}

async function followHome(project: Project, { settings, tip }: Briefing): Promise<void> {
  await mirror(settingsFile(project), JSON.stringify(settings));
  const { integrationBranch: branch, timeouts } = settings.config;
  const place = { project, settings, git: new Git(project.root, timeouts.gitMs) };
  const { tip: from, recorded } = await branchState(place, branch);
  if (from === tip && recorded === tip) return;
  const hold = await moveBranch(place, { branch, from, recorded, to: tip });
  if (hold) throw gitError(hold.reason);
}

export const takeBriefing = (project: Project, briefing: Briefing): Promise<void> =>
  inTurn(async () => {
    const { serial, texts, files, memory } = briefing;
    await keepTexts(project, texts);
    for (const [path, text] of Object.entries(files)) await mirror(join(project.store, path), text);
    for (const name of MEMORY) {
      if (memory && memory[name] !== ((await readKept(project, name)) ?? ''))
        await writeKept(project, name, memory[name]);
    }
    const file = serialFile(project, 'taken');
    if (serial < ((await readJson<number>(file)) ?? 0)) return;
    await writeJson(file, serial);
    await followHome(project, briefing);
  });
