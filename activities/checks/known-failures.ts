import { join } from 'node:path';
import type { Site } from '../../adapters/runs/step.js';
import { redactorFor } from '../../adapters/secrets/redactor.js';
import { noteEvent } from '../../adapters/store/events.js';
import { sha256 } from '../../adapters/store/texts.js';
import { plainOutput } from '../../adapters/system/file-parts.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { count, headline, listSome } from '../../domain/engine/text.js';
import type { Receipt } from '../../domain/review/receipt.js';
import { beyond } from '../../domain/runners/failures.js';
import type { Check } from '../../domain/settings.js';
import { checkCheckout } from './checkout.js';
import type { CommandResult } from './command.js';
import { type Difference, differenceIn, findDifference } from './differences.js';
import { knowledgeOf, saveKnowledge } from './knowledge.js';
import { receiptOf, runCheck } from './run-check.js';
import { type CheckSubject, withBuilds } from './selection.js';
import { type CheckTarget, isBesideTests, runNamingFailures, testCommandOf } from './test-runs.js';

// What fails on the user's own commit stops no task. Work is held to adding no failure to those.

const MOST_SHOWN = 10;
const MESSAGE_CHARACTERS = 1500;

/** The commit whose failures are let by. The user's own is held to what it has shown before. */
export async function referenceOf(
  site: Site,
  { commit, since }: CheckSubject,
): Promise<string | undefined> {
  return since ?? site.git.lookUp(['merge-base', commit, `refs/heads/${site.settings.baseBranch}`]);
}

const NO_PROGRAM = /: (command )?not found$|\*\*\* .*Error 127$|^error: no such (sub)?command/m;

const couldNotRun = (target: CheckTarget, result: CommandResult): boolean =>
  isBesideTests(target) && result.outcome === 'failed' && NO_PROGRAM.test(result.output);

function withKnown(
  receipt: Receipt,
  target: CheckTarget,
  known: string[],
  result: CommandResult,
): Receipt {
  if (!known.length) return receipt;
  if (couldNotRun(target, result)) {
    const note = 'A program that it needs is missing, on the base too.';
    return { ...receipt, outcome: 'unproven', knownFailures: known.length, note };
  }
  const note = isBesideTests(target)
    ? 'It fails on the base too, and has no new complaint.'
    : `It passes but for ${count(known.length, 'test')} that the base fails too: ${listSome(known.map((name) => headline(name, 100)))}.`;
  return { ...receipt, outcome: 'passed', knownFailures: known.length, note };
}

/** Runs a check of which some failures are `known`. Undefined if only its exit status can tell. */
export async function runBesideKnown(
  target: CheckTarget,
  checkout: { path: string; round: string },
  { known, files }: { known: string[]; files?: string[] },
): Promise<
  { result: CommandResult; remaining: string[]; mark(receipt: Receipt): Receipt } | undefined
> {
  const { result, results } = (await runNamingFailures(target, checkout, files)) ?? {};
  if (!result || (result.outcome === 'passed' && !results)) return undefined;
  const fresh = beyond(results?.failed ?? [], known);
  if (result.outcome === 'stopped' || !results)
    return { result, remaining: [], mark: (receipt) => receipt };
  const remaining = results.failed.map(({ name }) => name);
  if (!fresh.length)
    return {
      result: { ...result, outcome: 'passed' },
      remaining,
      mark: (receipt) => withKnown(receipt, target, remaining, result),
    };

  const redactor = await redactorFor(target.site.project.root);
  const isComplaint = isBesideTests(target);
  // Of complaints that differ only in their numbers, any may be the new one.
  const alike = results.failed.filter(({ name }) => fresh.some((one) => one.name === name));
  const shown = (isComplaint ? alike : fresh).slice(0, MOST_SHOWN).map(({ name, message }) => {
    const text = redactor.redact(plainOutput(message)).slice(0, MESSAGE_CHARACTERS);
    return (isComplaint ? text : `${name}\n${text}`).trim();
  });
  const { name, run } = target.check;
  const heading = `Check "${name}" (${run}) has ${count(fresh.length, 'new failure')}. Leave those that the base has too.`;
  const report = redactor.redact(
    [heading, ...shown, ...(isComplaint ? [result.output] : [])].join('\n\n'),
  );
  return {
    result: { ...result, outcome: 'failed', report, output: report },
    remaining: [],
    mark: (receipt) => receipt,
  };
}

const toldFile = ({ project }: Site, { name }: Check): string =>
  join(project.store, 'known-failures', `${sha256(name).slice(0, 12)}.json`);

async function tell(target: CheckTarget, known: string[], result: CommandResult): Promise<void> {
  const { site, check } = target;
  const trouble = couldNotRun(target, result)
    ? 'needs a program that is missing, so it proves nothing'
    : 'fails on your base, so only its new complaints stop a task';
  const detail = isBesideTests(target)
    ? `The check "${check.name}" (${check.run}) ${trouble}.`
    : `The check "${check.name}" fails on your base in ${count(known.length, 'test')}, so only other failures stop a task: ${listSome(known.map((name) => headline(name, 100)))}.`;
  await noteEvent(site.project, {
    key: `known:${sha256(detail)}`,
    action: 'known_failures',
    detail,
  });
  await writeJson(toldFile(site, check), known);
}

/**
 * For a check that has failed on the user's own commit. Makes its failures known, so that it counts
 * as green there, or finds how Liza's checkout brought them about.
 */
export async function weighBaseFailure(
  target: CheckTarget,
  { report, use, isAccepted }: { report: string; use: string; isAccepted?: boolean },
): Promise<'known' | 'stopped' | Difference | undefined> {
  const { site, check, commit } = target;
  const tree = await site.git.treeOf(commit);
  const earlier = await knowledgeOf(site, tree, check);
  // It has been green on this very tree, so the cause is outside, and tests that cannot run prove nothing.
  if (earlier.known && !isAccepted) return undefined;
  const canName = isBesideTests(target) || (await testCommandOf(target, {}));
  const checkout = canName ? await checkCheckout(site, commit, `${use}-known`) : undefined;
  const ready = checkout && !('outcome' in checkout) ? checkout : undefined;
  for (const build of withBuilds(site, [check]).slice(0, -1))
    if (ready) await runCheck(site, build, ready);
  const { result, results } = (ready && (await runNamingFailures(target, ready))) ?? {};
  if (result?.outcome === 'stopped') return 'stopped';
  if (results && !results.failed.length) return undefined;

  const failed = results?.failed ?? [];
  const isNews =
    !results || beyond(failed, (await readJson<string[]>(toldFile(site, check))) ?? []).length > 0;
  const found =
    isNews && !isAccepted && !isBesideTests(target)
      ? await findDifference(target, { report, use })
      : undefined;
  if (found) return found;
  // Where most tests fail, something is broken that they all need.
  if (!result || !results || (failed.length > results.passed && !isAccepted))
    return differenceIn(report);

  const known = failed.map(({ name }) => name);
  const green = withKnown(
    await receiptOf(site, check, result, { commit, tree }),
    target,
    known,
    result,
  );
  await saveKnowledge(site, tree, check, { green, known });
  if (isNews) await tell(target, known, result);
  return 'known';
}
