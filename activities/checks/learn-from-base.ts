import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../adapters/store/texts.js';
import { jobFiles } from '../../adapters/jobs/job.js';
import { learn, NO_NEEDS, widerOffer, type TrialAccess } from '../jobs/base-needs.js';
import { listeningPorts } from '../../adapters/sandbox/network.js';
import type { Site } from '../../adapters/runs/step.js';
import { plainOutput, tailOf } from '../../adapters/system/file-parts.js';
import { writeJson } from '../../adapters/system/files.js';
import type { CommandAttempt, Command } from './command.js';
import { skippedIn, tellingOfSkips } from './skipped-tests.js';

// On the base, a command that fails or skips tests is tried again with what the sandbox seems to
// have kept from it. What helped is kept for every job.

interface Lesson {
  site: Site;
  command: Command;
  first: CommandAttempt;
  /** Undefined if it was stopped. */
  retry: (changes: Partial<Command>, offer?: TrialAccess) => Promise<CommandAttempt | undefined>;
}

const MOST_OFFERS = 6;
const OUTPUT_BYTES = 16 * 2 ** 20;
/** Servers that a person starts listen below this. The system hands out the higher ports. */
const FIRST_PASSING_PORT = 32_768;

async function nextOffer(
  { site, command }: Lesson,
  { ran, result }: CommandAttempt,
  last?: TrialAccess,
): Promise<TrialAccess | undefined> {
  const { hiddenVariables } = result;
  const mayOpenPorts = !site.settings.config.sandboxRules?.network;
  const facts = { denials: await result.denials(), hiddenVariables, mayOpenPorts };
  return widerOffer(site, { ...command, ...ran, ...facts }, last);
}

async function learnFromFailure(lesson: Lesson): Promise<CommandAttempt | undefined> {
  const { site, command, first, retry } = lesson;
  const hosts = [...first.result.discoveries];
  let [last, offer]: [CommandAttempt | undefined, TrialAccess | undefined] = [first, undefined];
  for (let offers = 1; last.result.ending.type === 'exited' && last.ran.exitCode; offers += 1) {
    offer = await nextOffer(lesson, last, offer);
    if (!offer || offers > MOST_OFFERS) break;
    last = await retry({ job: `${command.job}-offer-${offers}` }, offer);
    if (!last) return undefined;
    hosts.push(...last.result.discoveries);
  }
  const { paths = [], variables = [] } = offer ?? {};
  // If it passed with nothing new, it is flaky, and the caller must see that it failed.
  const wasHelped =
    paths.length || variables.length || hosts.length > first.result.discoveries.length;
  if (last.ran.exitCode === 0 && (last === first || wasHelped)) {
    await learn(site.project, command.title, { hosts, paths, variables });
    return last;
  }
  await learn(site.project, command.title, { ...NO_NEEDS, hosts: first.result.discoveries });
  return first;
}

const skipsOf = async ({ job }: CommandAttempt): Promise<number> =>
  skippedIn(plainOutput(await tailOf(jobFiles(job).stdout, OUTPUT_BYTES)));

/** Go tells of a skipped test only when asked, so its source is the first sign. */
async function skipsInGo({ site, command }: Lesson): Promise<number> {
  const search = ['grep', '-IhF', '.Skip', '--', '*_test.go'];
  const { stdout } = await site.git.at(command.checkout).attempt(search);
  return stdout ? stdout.split('\n').length : 0;
}

/** Keeps each offer with which the check passes and skips fewer tests. False if it was stopped. */
async function learnFromSkips(lesson: Lesson, passed: CommandAttempt): Promise<boolean> {
  const { site, command, retry } = lesson;
  const run = tellingOfSkips(command.run);
  const signs = await (run === command.run ? skipsOf(passed) : skipsInGo(lesson));
  if (!signs) return true;
  // Most tests are skipped for good, and the suite must not run twice on every base for them.
  const ports = (await listeningPorts()).filter((port) => port < FIRST_PASSING_PORT).sort();
  const facts = [run, command.cwd, signs, [...passed.result.hiddenVariables].sort(), ports];
  const tried = join(site.project.home, 'skips-tried', sha256(JSON.stringify(facts)));
  if (existsSync(tried)) return true;

  let best = run === command.run ? passed : await retry({ run, job: `${command.job}-skips` });
  let offer: TrialAccess | undefined;
  for (let offers = 1; best && offers <= MOST_OFFERS && (await skipsOf(best)); offers += 1) {
    offer = await nextOffer(lesson, best, offer);
    if (!offer) break;
    const next = await retry({ run, job: `${command.job}-skips-${offers}` }, offer);
    if (!next) return false;
    // A test's own server may want a port that the machine uses too.
    if (next.ran.exitCode !== 0 && offer.ports) offer = { ...offer, ports: [] };
    if (next.ran.exitCode !== 0 || (await skipsOf(next)) >= (await skipsOf(best))) continue;
    const { paths, variables } = offer;
    await learn(site.project, command.title, { paths, variables, hosts: next.result.discoveries });
    best = next;
  }
  if (best) await writeJson(tried, true);
  return best !== undefined;
}

/** Answers the attempt that counts. Undefined if it was stopped. */
export async function learnFrom(lesson: Lesson): Promise<CommandAttempt | undefined> {
  const counted = await learnFromFailure(lesson);
  if (counted?.ran.exitCode !== 0 || !lesson.command.isCheck) return counted;
  return (await learnFromSkips(lesson, counted)) ? counted : undefined;
}
