import { join } from 'node:path';
import type { Site } from '../../adapters/runs/step.js';
import { sha256 } from '../../adapters/store/texts.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import type { Receipt } from '../../domain/review/receipt.js';
import type { Check } from '../../domain/settings.js';
import { learnedNeeds } from '../jobs/base-needs.js';

/** All that is known of one check on one tree. */
export interface Knowledge {
  green?: Receipt;
  /** How often it has failed. */
  reds?: number;
  /** The test files that its last failure pointed to. */
  suspects?: string[];
  /** Once it has been green: the failures that were let by, by name. */
  known?: string[];
}

/** What a check may touch is part of what it was, so a result under other rules is not reused. */
async function knowledgeFile(
  { project, settings }: Site,
  tree: string,
  { run, cwd }: Check,
): Promise<string> {
  const { services = [], sandboxRules } = settings.config;
  const access = settings.isolation ? [sandboxRules, await learnedNeeds(project)] : 'all';
  const key = sha256(JSON.stringify([tree, run, cwd ?? '.', settings.setup, services, access]));
  return join(project.store, 'receipts', key.slice(0, 2), `${key}.json`);
}

export const knowledgeOf = async (site: Site, tree: string, check: Check): Promise<Knowledge> =>
  (await readJson<Knowledge>(await knowledgeFile(site, tree, check))) ?? {};

export const saveKnowledge = async (
  site: Site,
  tree: string,
  check: Check,
  knowledge: Knowledge,
): Promise<void> => writeJson(await knowledgeFile(site, tree, check), knowledge);
