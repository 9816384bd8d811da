import { rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { readLaunch } from '../../adapters/jobs/job-record.js';
import { jobFiles, type JobResult, runJob } from '../../adapters/jobs/job.js';
import { processListOf, unlistProcess } from '../../adapters/jobs/process-list.js';
import { collectPrivateGitDir } from '../../adapters/private-git-dir/collect.js';
import type { Project } from '../../adapters/project/project.js';
import type { Site } from '../../adapters/runs/step.js';
import { type Denial, denialsIn } from '../../adapters/sandbox/denials.js';
import { listeningPorts } from '../../adapters/sandbox/network.js';
import { type BoardEvent, noteEvent } from '../../adapters/store/events.js';
import { sha256 } from '../../adapters/store/texts.js';
import { sizeOf, tailOf } from '../../adapters/system/file-parts.js';
import { readText } from '../../adapters/system/files.js';
import { removePath } from '../../adapters/system/paths.js';
import { restoreLinks } from './guarded-links.js';
import {
  discoveriesOf,
  inSandbox,
  type JobRequest,
  privateFolderOf,
  refusalsOf,
} from './sandbox-request.js';

export interface SandboxedResult extends JobResult {
  /** Reads the job's output, so it is for after that has been scrubbed. */
  denials: () => Promise<Denial[]>;
  /** The unlisted hosts that a job on the base reached. */
  discoveries: string[];
  hiddenVariables: string[];
}

const TAIL_BYTES = 256 * 1024;

const linesOf = async (file: string): Promise<string[]> =>
  (await readText(file))?.split('\n').filter(Boolean) ?? [];

/**
 * A sandbox fails to start if a path goes just as it is mounted, as when the user removes a
 * worktree. Nothing has run then, so the job can begin anew. Answers whether it may.
 */
async function forgetFailedStart(
  project: Project,
  job: string,
  { ending }: JobResult,
): Promise<boolean> {
  if (ending.type !== 'not-started' || !ending.wasSandbox) return false;
  const { stdout, stderr } = jobFiles(job);
  if ((await sizeOf(stdout)) || (await sizeOf(stderr))) return false;
  const launched = await readLaunch(job);
  if (launched) await unlistProcess(processListOf(project), launched.command);
  // In one step, so that a crash leaves the whole job or none of it.
  await rename(job, `${job}.failed`);
  await removePath(`${job}.failed`);
  return true;
}

/** Runs or adopts a job as `runJob` does, in its sandbox, and then takes over what it committed. */
export async function runSandboxed(
  site: Site,
  job: string,
  launch: JobRequest,
  isRetry = false,
): Promise<SandboxedResult> {
  const { sandboxRequest } = launch;
  if (!sandboxRequest) {
    const result = await runJob(job, launch.spec, launch.env, site.signal);
    return { ...result, denials: () => Promise.resolve([]), discoveries: [], hiddenVariables: [] };
  }
  const { spec, env, policy } = await inSandbox(site, job, launch, sandboxRequest);
  const result = await runJob(job, spec, env, site.signal);
  await noteDenials(site.project, job, await restoreLinks(job));
  await collectPrivateGitDir(site.git, sandboxRequest.checkout, job);
  await removePath(privateFolderOf(job));
  if (!isRetry && (await forgetFailedStart(site.project, job, result)))
    return runSandboxed(site, job, launch, true);

  async function denials(): Promise<Denial[]> {
    const { stdout, stderr } = jobFiles(job);
    const output = `${await tailOf(stdout, TAIL_BYTES)}\n${await tailOf(stderr, TAIL_BYTES)}`;
    const refusedHosts = await linesOf(refusalsOf(job));
    const listening = policy.network ? await listeningPorts() : [];
    return denialsIn({ output, refusedHosts, listening, cwd: spec.cwd }, policy);
  }
  const discoveries = await linesOf(discoveriesOf(job));
  return { ...result, denials, discoveries, hiddenVariables: policy.hiddenVariables };
}

export async function noteDenials(
  project: Project,
  job: string,
  denials: string[],
  who: Pick<BoardEvent, 'task' | 'agent'> = {},
): Promise<void> {
  for (const detail of denials) {
    // Every run of a CLI meets the same ones, and a person is to read each once for a task.
    const key = `denied:${sha256(`${dirname(dirname(dirname(job)))} ${detail}`)}`;
    await noteEvent(project, { key, action: 'sandbox_denied', detail, ...who });
  }
}
