import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writtenFolderOf } from '../../adapters/project/checkout-home.js';
import { heldTo } from '../../adapters/project/checks-in-force.js';
import { areKnownFlakes, rememberFlakes } from '../../adapters/project/known-flakes.js';
import type { Site } from '../../adapters/runs/step.js';
import { noteEvent } from '../../adapters/store/events.js';
import { fullText, sha256, storeReport } from '../../adapters/store/texts.js';
import { worktreeOf } from '../../adapters/store/work-folder.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { noteCheckOutput } from '../../adapters/worktrees/task-work.js';
import { listSome, shortHash } from '../../domain/engine/text.js';
import type { CheckResult, Receipt } from '../../domain/review/receipt.js';
import type { TestCommand } from '../../domain/runners/test-command.js';
import type { Check } from '../../domain/settings.js';
import { learnedNeeds } from '../jobs/base-needs.js';
import { checkCheckout, isUsersCommit } from './checkout.js';
import { differenceIn } from './differences.js';
import { type Knowledge, knowledgeOf, saveKnowledge } from './knowledge.js';
import { referenceOf, runBesideKnown, weighBaseFailure } from './known-failures.js';
import { receiptOf, runCheck } from './run-check.js';
import { checksFor, type CheckSubject, mayRunTests, withBuilds } from './selection.js';
import { type CheckTarget, isBesideTests, suspectsIn, testCommandOf } from './test-runs.js';

const WHERE = {
  base: 'the base',
  submission: 'the submission',
  merge: 'the merge',
  probe: 'a mix of old and new files',
};

/** By check, its command for the subject's files alone. None, unless each file has a runner that takes it. */
async function partialCommands(
  site: Site,
  checks: Check[],
  { commit, files }: CheckSubject,
): Promise<Map<Check, TestCommand>> {
  const commands = new Map<Check, TestCommand>();
  for (const check of files?.length ? checks : []) {
    const command = await testCommandOf({ site, check, commit }, { files });
    if (command) commands.set(check, command);
  }
  const taken = [...commands.values()].flatMap((command) => command.files);
  return files?.every((file) => taken.includes(file)) ? commands : new Map();
}

/** One failure of a test that the change has not touched is that test's own affair. */
async function isOldFlake(
  { project }: Site,
  { reds = 0, suspects = [] }: Knowledge,
  changed?: string[],
): Promise<boolean> {
  if (!suspects.length || suspects.some((file) => changed?.includes(file))) return false;
  return reds === 1 || areKnownFlakes(project, suspects);
}

async function runOne(
  target: CheckTarget,
  checkout: { path: string; round: string },
  subject: CheckSubject,
  partial?: TestCommand,
) {
  const { site, check, commit } = target;
  const reference = await referenceOf(site, subject);
  const { known = [] } = reference
    ? await knowledgeOf(site, await site.git.treeOf(reference), check)
    : {};
  const beside = known.length
    ? await runBesideKnown(target, checkout, { known, files: partial?.files })
    : undefined;
  const result =
    beside?.result ??
    (await runCheck(site, { ...check, run: partial?.run ?? check.run }, checkout, {
      shown: check.run,
    }));
  if (result.outcome === 'stopped') return undefined;
  const own = await receiptOf(site, check, result, { commit, tree: await site.git.treeOf(commit) });
  const receipt = beside?.mark(own) ?? own;
  return {
    result,
    receipt: partial ? { ...receipt, note: `Only ${listSome(partial.files)}.` } : receipt,
    known: beside?.remaining ?? [],
  };
}

async function runAnew(site: Site, subject: CheckSubject, use: string): Promise<CheckResult> {
  const { project, settings } = site;
  const { commit, purpose, changed } = subject;
  const tree = await site.git.treeOf(commit);
  const due = checksFor(site, subject);
  const partial = await partialCommands(site, due, subject);
  const receipts: Receipt[] = [];
  const flaky: string[] = [];
  const pending = new Map<Check, Knowledge>();
  for (const check of due) {
    if (partial.has(check) ? !partial.get(check)?.files.length : check.slow && purpose === 'probe')
      continue;
    const knowledge = partial.has(check) ? {} : await knowledgeOf(site, tree, check);
    const { green, reds } = knowledge;
    if (reds && !check.advisory && (!changed || !(await isOldFlake(site, knowledge, changed))))
      flaky.push(check.name);
    if (green && !subject.rerun)
      receipts.push({ ...green, name: check.name, advisory: check.advisory });
    else pending.set(check, knowledge);
  }
  const isPartial = partial.size > 0 || undefined;
  const mustTrySetup = purpose === 'base' && !receipts.length && settings.setup.length > 0;
  if (!pending.size && !mustTrySetup) return { outcome: 'green', receipts, flaky, isPartial };

  const names = [...pending.keys()].map(({ name }) => name).join(', ') || 'set-up';
  await noteEvent(project, {
    key: `checking@${site.folder.slice(project.home.length)}/${use}`,
    action: subject.rerun ? 'checking_again' : 'checking',
    task: subject.task,
    detail: `${names} on ${WHERE[purpose]}, ${shortHash(commit)}`,
  });
  const checkout = await checkCheckout(site, commit, use);
  if ('outcome' in checkout) {
    if (checkout.outcome === 'stopped') return checkout;
    return {
      outcome: 'red',
      receipts,
      report: await storeReport(project, checkout.report),
      again: false,
    };
  }

  for (const check of withBuilds(site, [...pending.keys()])) {
    const target = { site, check, commit };
    const ran = await runOne(target, checkout, subject, partial.get(check));
    if (!ran) return { outcome: 'stopped' };
    const earlier = pending.get(check);
    if (!earlier) continue;
    const { result, receipt, known } = ran;
    const remember = (knowledge: Knowledge): Promise<void> | undefined =>
      partial.has(check) ? undefined : saveKnowledge(site, tree, check, knowledge);
    receipts.push(receipt);
    if (result.outcome === 'passed') {
      if (!earlier.green && (await isOldFlake(site, earlier, changed))) {
        receipt.note = `A flake: ${listSome(earlier.suspects ?? [])} failed first, and then the check passed.`;
        await rememberFlakes(project, earlier.suspects ?? []);
      }
      await remember({ ...earlier, green: receipt, known });
      continue;
    }
    const suspects = mayRunTests(check, settings.config)
      ? await suspectsIn(target, result.output)
      : [];
    await remember({ reds: (earlier.reds ?? 0) + 1, suspects, known: earlier.known });
    if (check.advisory) continue;
    const report = await storeReport(project, result.report);
    return {
      outcome: 'red',
      receipts,
      report,
      check: check.name,
      again: Boolean(earlier.reds),
      suspects,
      isPartial,
    };
  }
  if (purpose === 'submission' && subject.task)
    await noteCheckOutput(site.git, worktreeOf(project, subject.task), {
      path: checkout.path,
      overlay: writtenFolderOf(project, checkout.path),
    });
  return { outcome: 'green', receipts, flaky, isPartial };
}

/** A base with merged work in it teaches the sandbox nothing, so the user's own commit is asked. */
async function hasLearned(site: Site, { commit, purpose, rerun }: CheckSubject): Promise<boolean> {
  const { git, project, settings } = site;
  if (purpose !== 'base' || rerun || !settings.isolation) return false;
  const own = await git.tipOf(settings.baseBranch);
  if (!own || (await isUsersCommit(site, commit))) return false;
  const before = await learnedNeeds(project);
  await runChecks(site, { commit: own, purpose });
  return !isDeepStrictEqual(before, await learnedNeeds(project));
}

type Red = Extract<CheckResult, { outcome: 'red' }>;

/** Looks at what the base makes of a failure. `again` if it has become known, so that the check may now pass. */
async function weigh(
  site: Site,
  subject: CheckSubject,
  red: Red,
  use: string,
): Promise<CheckResult | 'again'> {
  const { commit, acceptsFailures: isAccepted } = subject;
  const report = fullText(site.project, red.report);
  const check = site.settings.checks.find(({ name }) => name === red.check);
  const reference = await referenceOf(site, subject);
  if (!check || !reference)
    return subject.purpose === 'base' ? { ...red, difference: differenceIn(report) } : red;
  if (reference === commit && !red.isPartial) {
    const found = await weighBaseFailure({ site, check, commit }, { report, use, isAccepted });
    if (found === 'known') return 'again';
    return found === 'stopped' ? { outcome: found } : { ...red, difference: found };
  }

  const tree = await site.git.treeOf(reference);
  const before = await knowledgeOf(site, tree, check);
  const isTried = (before.known ?? before.reds) !== undefined && !isAccepted;
  const own = (await heldTo(site, reference)).settings.checks.some(({ run }) => run === check.run);
  const canName =
    isBesideTests({ site, check, commit }) || (await testCommandOf({ site, check, commit }, {}));
  if (isTried || !own || !canName || reference === commit) return red;
  const base = await runChecks(site, {
    commit: reference,
    purpose: 'base',
    only: check.name,
    acceptsFailures: isAccepted,
    rerun: isAccepted ? 1 : undefined,
  });
  if (base.outcome === 'stopped') return base;
  const { known = [] } = await knowledgeOf(site, tree, check);
  if (known.length <= (before.known?.length ?? 0))
    return base.outcome === 'red' && subject.purpose === 'base'
      ? { ...red, difference: base.difference }
      : red;
  // That failure was the base's, and no sign of a flake.
  await saveKnowledge(site, await site.git.treeOf(commit), check, {});
  return 'again';
}

/** Runs the checks that have not yet passed on this very tree, up to the first that fails. */
export async function runChecks(site: Site, subject: CheckSubject): Promise<CheckResult> {
  // A step may run checks several times, and when it is tried again it must get the same answers.
  const use = sha256(JSON.stringify(subject)).slice(0, 12);
  const file = join(site.folder, `checks-${use}.json`);
  const known = await readJson<CheckResult>(file);
  if (known) return known;
  let result = await runAnew(site, subject, use);
  if (result.outcome === 'red' && (await hasLearned(site, subject)))
    result = await runAnew(site, subject, `${use}-again`);
  for (
    let round = 1;
    result.outcome === 'red' && round <= site.settings.checks.length + 1;
    round += 1
  ) {
    const weighed = await weigh(site, subject, result, `${use}-${round}`);
    if (weighed !== 'again') {
      result = weighed;
      break;
    }
    result = await runAnew(site, { ...subject, rerun: undefined }, `${use}-${round}`);
  }
  await writeJson(file, result);
  return result;
}
