import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type JobSpec, pathOf } from '../../adapters/jobs/job-record.js';
import { homeFolderOf, homesFolder } from '../../adapters/project/checkout-home.js';
import type { Provider } from '../../adapters/providers/provider.js';
import { agentJob, providerOf, type RunPlan } from '../../adapters/runs/run-plan.js';
import type { Step } from '../../adapters/runs/step.js';
import { sandboxProgram } from '../../adapters/sandbox/isolation.js';
import { realPlace } from '../../adapters/sandbox/rules.js';
import { type Environment, hasMounts } from '../../adapters/sandbox/user-places.js';
import { stepFolder, stepsOf, runsFolder } from '../../adapters/store/step-folder.js';
import { checkoutsFolder, worktreeOf } from '../../adapters/store/work-folder.js';
import { readJson, writeJson, listFolder } from '../../adapters/system/files.js';
import { isInside } from '../../adapters/system/places.js';
import type { RunRole } from '../../domain/engine/role-pair.js';
import { checkoutOf } from '../checks/checkout.js';
import { expanded } from '../jobs/job-policy.js';
import { clisOf } from '../jobs/provider-needs.js';

// A doer and its tester must not see each other's work. That lies in step folders, and in the
// conversations that a CLI keeps in its own folder, which all its runs share.

const hiddenMark = (folder: string): string => join(folder, 'holds-acceptance-tests.json');
const logsFile = (folder: string): string => join(folder, 'conversation-files.json');

export const hideFromDoers = ({ folder }: Step): Promise<void> => writeJson(hiddenMark(folder), {});

export async function noteConversation(
  { folder }: Step,
  plan: RunPlan,
  sessionId?: string,
): Promise<void> {
  const format = providerOf(plan).sessionLog;
  const logs = format && (await readJson<JobSpec>(pathOf(agentJob(folder), 'spec')))?.sessionLogs;
  if (!logs || !sessionId) return;
  const names = await readdir(logs, { recursive: true }).catch(() => []);
  const own = names.filter(
    (name) => format.isOf(basename(name), sessionId) || basename(name) === sessionId,
  );
  await writeJson(
    logsFile(folder),
    own.map((name) => join(logs, name)),
  );
}

/**
 * Whether two runs that are alive together can be hidden from each other. A sandbox shows a run the
 * folder of its own CLI alone, and within that a file that does not yet exist cannot be hidden.
 */
export function canBeKeptApart({ project, settings }: Step, doer: string, tester: string): boolean {
  const { providers, sandboxRules } = settings.config;
  if (!hasMounts || !sandboxProgram(settings.isolation)) return false;
  const isCustom = (name: string): boolean => Object.hasOwn(providers, name);
  const [ours = [], theirs = []] = [doer, tester].map((provider) =>
    clisOf({ provider, custom: isCustom(provider) ? providers[provider] : undefined }),
  );
  const { paths = [], read = [] } = sandboxRules?.allow ?? {};
  const allowed = expanded(project, [...paths, ...read]);
  const isOpenToAll = [...ours, ...theirs]
    .flatMap((cli) => cli.needs?.(process.env).paths ?? [])
    .some((own) => allowed.some((path) => isInside(own, path) || isInside(path, own)));
  const hasFolderPerCheckout = ({ sessionLog }: Provider): boolean =>
    sessionLog?.folder(process.env, '/a') !== sessionLog?.folder(process.env, '/b');
  const shared = ours.filter((cli) => theirs.includes(cli));
  if (isOpenToAll || (shared.length && [doer, tester].some(isCustom))) return false;
  return shared.every(hasFolderPerCheckout);
}

/** Whether this run has gone to another provider than was foreseen, and so could see the other. */
export function meetsOtherSide(step: Step, role: RunRole, provider: string): boolean {
  const tester = step.task.earlyTester?.provider;
  if (!tester) return false;
  return role === 'tester' ? provider !== tester : !canBeKeptApart(step, provider, tester);
}

/** Where the run beside this one is yet to write. Only a folder that exists can be hidden. */
async function placesToCome(step: Step, plan: RunPlan, env: Environment): Promise<string[]> {
  const { project, task } = step;
  if (!task.earlyTester) return [];
  const isDoer = plan.roleType === 'doer';
  const { slot, provider } = task.earlyTester;
  const other = isDoer ? checkoutOf({ ...step, slot }, 'review') : worktreeOf(project, task.id);
  const logsOf = (cwd: string): string | undefined =>
    providerOf(plan).sessionLog?.folder(env, realPlace(cwd));
  const sharesCli = plan.provider === provider && logsOf(other) !== logsOf(plan.cwd);
  const places = [
    ...[checkoutsFolder(project), homesFolder(project)],
    ...(isDoer ? [stepFolder(project, { ...task, ...task.earlyTester })] : []),
    ...(isDoer ? [join(project.gitDir, 'worktrees')] : []),
    ...(sharesCli ? [logsOf(other) ?? []].flat() : []),
  ];
  for (const place of places) await mkdir(place, { recursive: true, mode: 0o700 });
  return places;
}

/** What the sandbox is to hide from this run. */
export async function privatePlaces(
  step: Step,
  plan: RunPlan,
  env: Environment,
): Promise<string[]> {
  const { project, task } = step;
  const { roleType: role, cwd } = plan;
  if (role === 'reviewer') return [];
  const folders: string[] = [];
  for (const owner of [task, ...(task.forkOf ? [task.forkOf] : [])])
    for (const step of await stepsOf(project, owner))
      folders.push(stepFolder(project, { ...owner, step }));
  const theirs = folders.filter((folder) => existsSync(hiddenMark(folder)) === (role === 'doer'));
  if (role === 'doer' && !theirs.length && !task.earlyTester) return [];
  // The config may allow a folder that holds all of these.
  const checkouts = (await listFolder(checkoutsFolder(project)))
    .filter((name) => /^(check|review)-\d+$/.test(name))
    .map((name) => join(checkoutsFolder(project), name));
  const others = [...checkouts, worktreeOf(project, task.id)].filter((path) => path !== cwd);
  const places = others.flatMap((path) => [path, homeFolderOf(project, path)]);
  places.push(...(await placesToCome(step, plan, env)));
  places.push(...(role === 'tester' ? [project.gitDir, runsFolder(project)] : theirs));
  for (const folder of theirs) places.push(...((await readJson<string[]>(logsFile(folder))) ?? []));
  return places;
}
