import { join } from 'node:path';
import type { SetupStep } from '../../domain/settings.js';
import { jobFiles, type JobEnding, type JobResult } from '../runner/job.js';
import { wantsOwnHome } from '../sandbox/denials.js';
import { noteDenials } from '../sandbox/run-enclosed.js';
import { redactorFor } from '../secrets/redactor.js';
import { scrubJob } from '../secrets/scrub.js';
import { runServed } from '../services/run-served.js';
import { searchPathsFor, slotVariables, unattendedEnvironment } from '../steps/environment.js';
import type { Site } from '../steps/once.js';
import { withoutServiceSecrets } from '../steps/service-secrets.js';
import { jobFolder, stopFileOf } from '../steps/step-folder.js';
import { assertRoom, watchingRoom } from '../system/disk.js';
import { plainOutput, readBytes, sizeOf, tailOf } from '../system/file-parts.js';

export interface Command extends SetupStep {
  /** Unique within the step. The same name attaches to the same job. */
  job: string;
  /** What a person would call it, such as `Check "test"`. */
  title: string;
  checkout: string;
  timeoutMs: number;
  variables?: Record<string, string>;
  /** It runs in the user's own checkout, and so with no sandbox. */
  isTrusted?: boolean;
  /** The project's services run beside it. */
  isCheck?: boolean;
  /** Runs before each start, and may wait. */
  admit?(job: string): Promise<void>;
}

interface Ran extends Pick<JobResult, 'started' | 'ended'> {
  /** Absent if it did not end by itself. */
  exitCode?: number;
  output: string;
}

export type CommandResult =
  | ({ outcome: 'passed' } & Ran)
  | ({ outcome: 'failed'; report: string } & Ran)
  | { outcome: 'stopped' };

// A command that was killed, as by a reboot, has said nothing about the code.
const MAX_TRIES = 4;
const OUTPUT_BYTES = 12_000;

async function outputOf(file: string): Promise<string> {
  const start = async (bytes: number): Promise<string> =>
    (await readBytes(file, 0, bytes)).toString();
  // A compiler puts its first error at the start, and a test runner its summary at the end.
  const head = OUTPUT_BYTES / 4;
  const text =
    (await sizeOf(file)) <= OUTPUT_BYTES
      ? await start(OUTPUT_BYTES)
      : `${await start(head)}\n… (all of it is in ${file})\n${await tailOf(file, OUTPUT_BYTES - head)}`;
  return plainOutput(text);
}

function describe(ending: JobEnding, timeoutMs: number): string {
  if (ending.type === 'exited') return `exited with status ${ending.code}`;
  if (ending.type === 'not-started') return `could not start: ${ending.reason}`;
  if (ending.type === 'deadline') return `timed out after ${timeoutMs / 1000} s`;
  return `was killed ${MAX_TRIES} times`;
}

/** Runs one of the user's commands under the runner: a deadline, no stdin, the whole tree ended. */
export async function runCommand(site: Site, command: Command): Promise<CommandResult> {
  const cwd = join(command.checkout, command.cwd ?? '.');
  const inherited = unattendedEnvironment(cwd);
  const env = {
    CI: 'true',
    ...(command.isTrusted ? inherited : withoutServiceSecrets(site.settings, inherited)),
    ...searchPathsFor(site.project, command.checkout),
    ...slotVariables(site.project, site.slot),
    ...command.variables,
  };
  const spec = {
    command: ['/bin/sh', '-c', command.run],
    cwd,
    stopFile: stopFileOf(site.folder),
    deadlineMs: command.timeoutMs,
    mergeOutput: true,
  };
  const program = command.isTrusted ? undefined : site.settings.isolation?.program;
  const served = command.isCheck
    ? { user: 'checks' as const, checkout: command.checkout }
    : undefined;
  const disks = [command.checkout, site.project.home, site.project.root];
  let hasOwnHome = false;
  for (let tries = 1; ; tries += 1) {
    const job = jobFolder(site.folder, `${command.job}-${tries}`);
    await assertRoom(disks);
    await command.admit?.(job);
    const enclosure = program ? { program, checkout: command.checkout, hasOwnHome } : undefined;
    const running = runServed(site, job, { spec, env, enclosure }, served);
    const result = await watchingRoom(job, disks, running);
    const { ending, started, ended, wasStarved } = result;
    await scrubJob(job, await redactorFor(site.project.root));
    if (ending.type === 'stopped') return { outcome: 'stopped' };
    if (ending.type === 'killed' && tries < MAX_TRIES) continue;

    const output = await outputOf(jobFiles(job).stdout);
    const ran = {
      started,
      ended,
      output,
      exitCode: ending.type === 'exited' ? ending.code : undefined,
    };
    if (ran.exitCode === 0) return { outcome: 'passed', ...ran };
    const lackedRoom = wasStarved || /ENOSPC|No space left on device/.test(output);
    if (lackedRoom && tries < MAX_TRIES) continue;
    const denials = await result.denials();
    // Not for set-up, which may record a path in that home for later jobs.
    if (command.isCheck && !hasOwnHome && wantsOwnHome(denials) && tries < MAX_TRIES) {
      hasOwnHome = true;
      continue;
    }
    const where = command.cwd ? ` in ${command.cwd}` : '';
    const how = describe(ending, command.timeoutMs);
    await noteDenials(site.project, job, denials);
    const summary = [`${command.title} (${command.run}${where}) ${how}.`, ...denials].join('\n');
    return { outcome: 'failed', ...ran, report: output ? `${summary}\n\n${output}` : summary };
  }
}

/** Runs the project's set-up in a checkout. Undefined if every step passed. */
export async function runSetup(
  site: Site,
  checkout: string,
  prefix: string,
): Promise<Exclude<CommandResult, { outcome: 'passed' }> | undefined> {
  const { setup, config } = site.settings;
  for (const [index, step] of setup.entries()) {
    const result = await runCommand(site, {
      ...step,
      job: `${prefix}setup-${index + 1}`,
      title: 'Set-up',
      checkout,
      timeoutMs: config.timeouts.setupMs,
    });
    if (result.outcome !== 'passed') return result;
  }
  return undefined;
}
