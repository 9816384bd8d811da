import { basename } from 'node:path';
import { NO_USAGE } from '../../domain/engine/budget/usage.js';
import type { RunRecord } from '../../domain/engine/task/run.js';
import type { StepAddress } from '../../domain/engine/task/step.js';
import type { Project } from '../project/project.js';
import { openRepoContext } from '../project/repo-context.js';
import { readLaunch } from '../jobs/job-record.js';
import { endJob, jobFiles, jobResult } from '../jobs/job.js';
import { stepFolder } from '../store/step-folder.js';
import { readJson } from '../system/files.js';
import { agentJob, planFile, providerOf, type RunPlan } from './run-plan.js';
import { summarizeRun } from './transcript.js';
import { billOf, type Pricing } from './bill.js';

/** Ends the agent of a step that has faulted, and gives what it cost. Undefined if none started. */
export async function settleStep(folder: string, pricing: Pricing): Promise<RunRecord | undefined> {
  const job = agentJob(folder);
  const [plan, launch] = [await readJson<RunPlan>(planFile(folder)), await readLaunch(job)];
  if (!plan || !launch) return undefined;
  await endJob(job);
  const { started } = launch;
  const result = (await jobResult(job)) ?? {
    ending: { type: 'killed' },
    started,
    ended: new Date().toISOString(),
  };
  // Reading its output may be the very thing that failed.
  const summary = await summarizeRun(jobFiles(job), providerOf(plan), plan.resumed?.usage).catch(
    () => ({
      ...{ usage: { ...NO_USAGE, unpricedRuns: 1 }, toolCalls: 0, lastWords: '' },
    }),
  );
  const { roleType, agent, provider, model, vendor, choice, billing } = plan;
  return {
    ...{
      step: Number(basename(folder)),
      roleType,
      agent,
      provider,
      model,
      vendor,
      choice,
      billing,
    },
    ...{ started: result.started, ended: result.ended, outcome: 'unusable' },
    ...(await billOf(plan, pricing, summary, result)),
  };
}

export const settleRun = async (
  project: Project,
  address: StepAddress,
): Promise<RunRecord | undefined> =>
  settleStep(stepFolder(project, address), (await openRepoContext(project)).settings.config);
