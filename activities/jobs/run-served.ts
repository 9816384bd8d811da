import { join } from 'node:path';
import { pathOf } from '../../adapters/jobs/job-record.js';
import { jobFiles, jobResult, type JobSpec } from '../../adapters/jobs/job.js';
import { processListOf } from '../../adapters/jobs/process-list.js';
import { homeFolderOf } from '../../adapters/project/checkout-home.js';
import { slotVariables } from '../../adapters/project/job-environment.js';
import type { Site } from '../../adapters/runs/step.js';
import { redactorFor } from '../../adapters/secrets/redactor.js';
import { scrubFiles, scrubJob } from '../../adapters/secrets/scrub.js';
import { noteEvent } from '../../adapters/store/events.js';
import { checkoutsFolder } from '../../adapters/store/work-folder.js';
import { removePath } from '../../adapters/system/paths.js';
import { isInside, packagePath } from '../../adapters/system/places.js';
import { shellWord } from '../../domain/engine/text.js';
import { portVariable } from '../../domain/input/config/services.js';
import type { ServiceUser } from '../../domain/settings.js';
import type { PlacedService } from '../../programs/start-services.js';
import { runSandboxed, type SandboxedResult } from './run-sandboxed.js';
import { type JobRequest, privateFolderOf } from './sandbox-request.js';

// Services run inside the job that uses them. So they share its sandbox and its loopback, and
// whatever ends the job ends them, with no worker needed.

function stopping(services: PlacedService[], env: Record<string, string>): JobSpec['after'] {
  const stopped = services.filter(({ stop }) => stop).reverse();
  if (!stopped.length) return undefined;
  const lines = stopped.map(({ cwd, port, folder, stop = '' }) => {
    const own = `PORT=${port} LIZA_SERVICE_DIR=${shellWord(folder)}`;
    return `(cd ${shellWord(cwd)} && ${own} /bin/sh -c ${shellWord(stop)}) || failed=1`;
  });
  return {
    command: ['/bin/sh', '-c', ['failed=0', ...lines, 'exit $failed'].join('\n')],
    deadlineMs: stopped.reduce((sum, { timeoutMs }) => sum + timeoutMs, 0),
    env,
  };
}

async function noteFailedStop({ project }: Site, job: string): Promise<void> {
  const folder = pathOf(job, 'after');
  const ending = (await jobResult(folder))?.ending;
  if (!ending) return;
  await scrubJob(folder, await redactorFor(project.root));
  if (ending.type === 'exited' && ending.code === 0) return;
  await noteEvent(project, {
    key: `stop@${job.slice(project.home.length)}`,
    action: 'hook_failed',
    detail: `A service's stop command failed, so it may still be running. See ${jobFiles(folder).stdout}`,
  });
}

/** Runs a job as `runSandboxed` does, with the services that the config has for this user. */
export async function runServed(
  site: Site,
  job: string,
  launch: JobRequest,
  served?: { user: ServiceUser; checkout: string },
): Promise<SandboxedResult> {
  const { services = [] } = site.settings.config;
  const slot = slotVariables(site.project, site.slot);
  const logs = join(privateFolderOf(job), 'services');
  const variables: Record<string, string> = { LIZA_SERVICE_LOGS: logs };
  const placed: PlacedService[] = [];
  for (const [at, { env = {}, ...service }] of services.entries()) {
    if (!served || (service.for ?? served.user) !== served.user) continue;
    // From the top, since tests take theirs from the bottom.
    const port = Number(slot.LIZA_PORT_END) - at;
    const cwd = join(served.checkout, service.cwd ?? '.');
    placed.push({ ...service, port, cwd, folder: join(logs, service.name) });
    variables[portVariable(service.name)] = String(port);
    for (const [name, value] of Object.entries(env))
      variables[name] = value.replace(/\$PORT\b|\$\{PORT\}/g, String(port));
  }
  const { env, sandboxRequest } = launch;
  const home = sandboxRequest ? [homeFolderOf(site.project, sandboxRequest.checkout)] : [];
  const checkout = sandboxRequest?.checkout ?? served?.checkout;
  const isLizas = checkout && isInside(checkout, checkoutsFolder(site.project));
  const scratch = [privateFolderOf(job), ...home, ...(isLizas ? [checkout] : [])];
  const spec = { ...launch.spec, processList: processListOf(site.project), scratch };
  if (!placed.length) return runSandboxed(site, job, { ...launch, spec });

  const starter = packagePath('dist', 'programs', 'start-services.js');
  const result = await runSandboxed(site, job, {
    spec: {
      ...spec,
      before: [process.execPath, starter, JSON.stringify(placed)],
      after: stopping(placed, { ...slot, PATH: env.PATH ?? '', HOME: env.HOME ?? '' }),
    },
    env: { ...env, ...variables },
    sandboxRequest: sandboxRequest && {
      ...sandboxRequest,
      writable: [...(sandboxRequest.writable ?? []), logs],
    },
  });
  await removePath(privateFolderOf(job));
  await noteFailedStop(site, job);
  const { ending } = result;
  if (ending.type !== 'not-started') return result;
  const redactor = await redactorFor(site.project.root);
  // The wrapper's record has the output too, encoded, and its work is done.
  await removePath(pathOf(job, 'exit'));
  await scrubFiles([pathOf(job, 'result')], redactor);
  return { ...result, ending: { ...ending, reason: redactor.redact(ending.reason) } };
}
