import { delimiter, join } from 'node:path';
import { type JobEnding, jobFiles, type JobResult } from '../../adapters/jobs/job.js';
import { homeFolderOf, homeState } from '../../adapters/project/checkout-home.js';
import { searchPathsFor, slotVariables } from '../../adapters/project/job-environment.js';
import { withoutServiceSecrets } from '../../adapters/project/service-secrets.js';
import type { Site } from '../../adapters/runs/step.js';
import { describeDenials } from '../../adapters/sandbox/denials.js';
import { sandboxProgram } from '../../adapters/sandbox/isolation.js';
import { redactorFor } from '../../adapters/secrets/redactor.js';
import { scrubJob } from '../../adapters/secrets/scrub.js';
import { jobFolder, stopFileOf } from '../../adapters/store/step-folder.js';
import { assertRoom, watchingRoom } from '../../adapters/system/disk.js';
import { unattendedEnvironment } from '../../adapters/system/environment.js';
import { plainOutput, readBytes, sizeOf, tailOf } from '../../adapters/system/file-parts.js';
import { pinnedTools } from '../../adapters/toolchain/pinned-tools.js';
import { configError } from '../../domain/engine/errors.js';
import { failureExcerpt } from '../../domain/runners/excerpt.js';
import type { SetupStep } from '../../domain/settings.js';
import type { TrialAccess } from '../jobs/base-needs.js';
import { noteDenials, type SandboxedResult } from '../jobs/run-sandboxed.js';
import { runServed } from '../jobs/run-served.js';
import { learnFrom } from './learn-from-base.js';

export interface Command extends SetupStep {
  /** Unique within the step. The same name attaches to the same job. */
  job: string;
  /** What a person would call it, such as `Check "test"`. */
  title: string;
  /** The command to tell of, if `run` is Liza's own form of it. */
  shown?: string;
  checkout: string;
  timeoutMs: number;
  /** It may read the paths that these hold. */
  variables?: Record<string, string>;
  /** A folder beside the checkout that it may write. */
  writable?: string;
  isSetUp?: boolean;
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
  /** Its start and its end. All of it is in `outputFile`. */
  output: string;
  outputFile: string;
}

export type CommandResult =
  | ({ outcome: 'passed' } & Ran)
  | ({ outcome: 'failed'; report: string } & Ran)
  | { outcome: 'stopped' };

// A command that was killed, as by a reboot, has said nothing about the code.
const MAX_TRIES = 4;
const OUTPUT_BYTES = 12_000;
const MOST_SEARCHED_BYTES = 4 * 2 ** 20;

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

async function excerptOf(file: string): Promise<string> {
  if ((await sizeOf(file)) > MOST_SEARCHED_BYTES) return outputOf(file);
  const whole = plainOutput((await readBytes(file, 0, MOST_SEARCHED_BYTES)).toString()).trimEnd();
  const excerpt = failureExcerpt(whole, OUTPUT_BYTES);
  return excerpt === whole ? whole : `${excerpt}\n(all of it is in ${file})`;
}

function describe(ending: JobEnding, timeoutMs: number): string {
  if (ending.type === 'exited') return `exited with status ${ending.code}`;
  if (ending.type === 'not-started') return `could not start: ${ending.reason}`;
  if (ending.type === 'deadline') return `timed out after ${timeoutMs / 1000} s`;
  if (ending.type === 'runaway') return `was ended because it ${ending.reason}`;
  return `was killed ${MAX_TRIES} times`;
}

export interface CommandAttempt {
  job: string;
  ran: Ran;
  result: SandboxedResult;
}

/** Runs the command to an end of its own. Undefined if it was stopped. */
async function attempt(
  site: Site,
  command: Command,
  offer?: TrialAccess,
): Promise<CommandAttempt | undefined> {
  const cwd = join(command.checkout, command.cwd ?? '.');
  const inherited = unattendedEnvironment(cwd);
  const paths = searchPathsFor(site.project, command.checkout);
  const env = {
    CI: 'true',
    ...(command.isTrusted ? inherited : withoutServiceSecrets(site.settings, inherited)),
    ...paths,
    PATH: [...(await pinnedTools(site.project, cwd)), paths.PATH].filter(Boolean).join(delimiter),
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
  const program = command.isTrusted ? undefined : sandboxProgram(site.settings.isolation);
  const served = command.isCheck
    ? { user: 'checks' as const, checkout: command.checkout }
    : undefined;
  const disks = [command.checkout, site.project.home, site.project.root];
  const { checkout, isSetUp } = command;
  const readable = Object.values(command.variables ?? {});
  const writable = command.writable ? [command.writable] : [];
  const sandboxRequest = program
    ? { program, checkout, readable, writable, isSetUp, offer }
    : undefined;
  for (let tries = 1; ; tries += 1) {
    const job = jobFolder(site.folder, `${command.job}-${tries}`);
    await assertRoom(disks);
    await command.admit?.(job);
    const running = runServed(site, job, { spec, env, sandboxRequest }, served);
    const result = await watchingRoom(job, disks, running);
    const { ending, started, ended, wasStarved } = result;
    await scrubJob(job, await redactorFor(site.project.root));
    if (ending.type === 'stopped') return undefined;
    // That says nothing about the code, so no doer is paid to mend it.
    if (ending.type === 'not-started' && ending.wasSandbox) throw configError(ending.reason);
    if (ending.type === 'killed' && tries < MAX_TRIES) continue;

    const outputFile = jobFiles(job).stdout;
    const output = await outputOf(outputFile);
    const ran = {
      started,
      ended,
      output,
      outputFile,
      exitCode: ending.type === 'exited' ? ending.code : undefined,
    };
    const lackedRoom = wasStarved || /ENOSPC|No space left on device/.test(output);
    const isToBlame = ran.exitCode === 0 || ending.type === 'runaway' || !lackedRoom;
    if (isToBlame || tries === MAX_TRIES) return { job, ran, result };
  }
}

/** Runs one of the user's commands under the runner: a deadline, no stdin, the whole tree ended. */
export async function runCommand(site: Site, command: Command): Promise<CommandResult> {
  const first = await attempt(site, command);
  const { isBase } = await homeState(homeFolderOf(site.project, command.checkout));
  const retry = (
    changes: Partial<Command>,
    offer?: TrialAccess,
  ): Promise<CommandAttempt | undefined> => attempt(site, { ...command, ...changes }, offer);
  const isLearning = first && isBase && site.settings.isolation;
  const counted = isLearning ? await learnFrom({ site, command, first, retry }) : first;
  if (!counted) return { outcome: 'stopped' };
  const { job, ran, result } = counted;
  if (ran.exitCode === 0) return { outcome: 'passed', ...ran };

  const denials = describeDenials(await result.denials());
  const where = command.cwd ? ` in ${command.cwd}` : '';
  const how = describe(result.ending, command.timeoutMs);
  await noteDenials(site.project, job, denials);
  const summary = [
    `${command.title} (${command.shown ?? command.run}${where}) ${how}.`,
    ...denials,
  ].join('\n');
  const report = [summary, await excerptOf(ran.outputFile)].filter(Boolean).join('\n\n');
  return { outcome: 'failed', ...ran, report };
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
      isSetUp: true,
      checkout,
      timeoutMs: config.timeouts.setupMs,
    });
    if (result.outcome !== 'passed') return result;
  }
  return undefined;
}
