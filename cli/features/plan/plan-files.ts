import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Project } from '../../../adapters/project/project.js';
import { ensureFolder } from '../../../adapters/store/folders.js';
import { listFolder, writeText } from '../../../adapters/system/files.js';
import { readUserFile } from '../../../adapters/system/user-file.js';
import { stateError } from '../../../domain/engine/errors.js';
import { decodeJson } from '../../../domain/json.js';
import { type Plan, PLAN_FORMAT } from '../../../domain/plans/plan.js';

const folderOf = ({ root }: Project): string => join(root, '.liza', 'plans');

export const planPath = (project: Project, id: string, ending = 'json'): string =>
  join(folderOf(project), `${id}.${ending}`);

export const newPlanId = (): string =>
  `${new Date().toISOString().replace(/\D/g, '')}-${randomBytes(3).toString('hex')}`;

async function readPlan(path: string): Promise<Plan> {
  const plan = decodeJson<Partial<Plan>>((await readUserFile(path)) ?? '');
  if ((plan?.format ?? 0) > PLAN_FORMAT)
    throw stateError(`A newer Liza wrote ${path}. Upgrade Liza.`);
  const lists = [plan?.repos, plan?.questions, plan?.rounds, plan?.issues, plan?.feedback];
  if (plan?.format && plan.stage && [...lists, plan.runs].every(Array.isArray)) return plan as Plan;
  throw stateError(`${path} is damaged. Delete it, and plan again.`);
}

/** Oldest first. */
export async function savedPlans(project: Project): Promise<Plan[]> {
  const ids = (await listFolder(folderOf(project)))
    .flatMap((name) => /^(\d+-[\da-f]+)\.json$/.exec(name)?.[1] ?? [])
    .sort();
  return Promise.all(ids.map(async (id) => ({ ...(await readPlan(planPath(project, id))), id })));
}

export async function savePlan(project: Project, plan: Plan): Promise<void> {
  await ensureFolder(project, '.liza');
  await writeText(planPath(project, plan.id), `${JSON.stringify(plan, null, 2)}\n`);
}
