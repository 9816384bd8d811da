import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import type { CheckResult, Receipt } from '../../domain/review/receipt.js';
import type { Check, Config } from '../../domain/settings.js';
import { shortHash } from '../../domain/engine/text.js';
import { noteEvent } from '../../adapters/store/events.js';
import { sha256, storeReport, storeText } from '../../adapters/store/texts.js';
import { noteCheckOutput } from '../../adapters/worktrees/task-work.js';
import { learnedNeeds } from '../jobs/base-needs.js';
import { writtenFolderOf } from '../../adapters/project/checkout-home.js';
import { worktreeOf } from '../../adapters/project/claims.js';
import type { Site } from '../../adapters/runs/step.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { checkCheckout, isUsersCommit } from './checkout.js';
import { runCommand, type Command, type CommandResult } from './command.js';
import { awaitTurn, endTurn } from './turns.js';

export interface CheckSubject {
  commit: string;
  /** A `probe` is a mixed tree that a gate made. Only the checks that run tests apply to it. */
  purpose: 'base' | 'submission' | 'merge' | 'probe';
  /** The files that decide which checks with `paths` apply. Without them, all do. */
  changed?: string[];
  /** The name of the one check to run. */
  only?: string;
  /** From 1. A rerun does not trust an earlier green. */
  rerun?: number;
  task?: string;
}

/** All that is known of one check on one tree. */
interface Knowledge {
  green?: Receipt;
  wasRed?: boolean;
}

const TESTS = /test|spec|mocha|jest|\bava\b|\btap\b|\btox\b|\bnox\b/i;

export function isTouched(paths?: string[], changed?: string[]): boolean {
  if (!paths || !changed) return true;
  const matches = picomatch(paths, { dot: true });
  return changed.some((file) => matches(file));
}

export const isConfigured = ({ name }: Check, { checks }: Config): boolean =>
  Boolean(checks?.some((check) => check.name === name));

/** A person's command can run tests under any name. A detected build or linter runs none. */
export const mayRunTests = (check: Check, config: Config): boolean =>
  !check.advisory && (isConfigured(check, config) || check.name.startsWith('test'));

function checksFor({ settings }: Site, { purpose, changed, only }: CheckSubject): Check[] {
  const { config } = settings;
  const checks = settings.checks.filter(({ name, paths, advisory }) => {
    if ((only !== undefined && name !== only) || (advisory && purpose !== 'submission'))
      return false;
    return isTouched(paths, changed);
  });
  if (purpose !== 'probe') return checks;
  const isNamedSo = ({ name, run }: Check): boolean => TESTS.test(`${name} ${run}`);
  const namesTell = checks.some((check) => isConfigured(check, config) && isNamedSo(check));
  return checks.filter((check) => mayRunTests(check, config) && (isNamedSo(check) || !namesTell));
}

/** What a check may touch is part of what it was, so a result under other rules is not reused. */
async function knowledgeFile(
  { project, settings }: Site,
  tree: string,
  { run, cwd }: Check,
): Promise<string> {
  const { services = [], sandboxRules } = settings.config;
  const access = settings.isolation ? [sandboxRules, await learnedNeeds(project)] : 'all';
  const key = sha256(JSON.stringify([tree, run, cwd ?? '.', settings.setup, services, access]));
  return join(project.store, 'receipts', key.slice(0, 2), `${key}.json`);
}

export function runCheck(
  site: Site,
  check: Check,
  checkout: { path: string; round: string },
  own?: Pick<Command, 'job' | 'title' | 'variables'>,
): Promise<CommandResult> {
  const { checks, config } = site.settings;
  return runCommand(site, {
    ...check,
    job: `${checkout.round}-test-${checks.indexOf(check) + 1}-${sha256(check.run).slice(0, 6)}`,
    title: `Check "${check.name}"`,
    checkout: checkout.path,
    isCheck: true,
    timeoutMs: check.timeoutMs ?? config.timeouts.checkMs,
    admit: checks.some(({ exclusive }) => exclusive)
      ? (job) => awaitTurn(site, { job, exclusive: Boolean(check.exclusive) })
      : undefined,
    ...own,
  }).finally(() => endTurn(site));
}

export async function receiptOf(
  { project }: Site,
  { name, run, advisory }: Check,
  result: Exclude<CommandResult, { outcome: 'stopped' }>,
  { commit, tree }: Pick<Receipt, 'commit' | 'tree'>,
): Promise<Receipt> {
  const { outcome, started, ended, exitCode } = result;
  const output = await storeText(project, result.output);
  const ran = { started, ended, run, exitCode, output, advisory };
  return { gate: 'checks', name, outcome, commit, tree, ...ran };
}

async function runAnew(site: Site, subject: CheckSubject, use: string): Promise<CheckResult> {
  const { project, settings } = site;
  const { commit, purpose } = subject;
  const tree = await site.git.treeOf(commit);
  const receipts: Receipt[] = [];
  const flaky: string[] = [];
  const pending: { check: Check; wasRed: boolean }[] = [];
  for (const check of checksFor(site, subject)) {
    const { green, wasRed = false } =
      (await readJson<Knowledge>(await knowledgeFile(site, tree, check))) ?? {};
    if (wasRed && !check.advisory) flaky.push(check.name);
    if (green && !subject.rerun)
      receipts.push({ ...green, name: check.name, advisory: check.advisory });
    else pending.push({ check, wasRed });
  }
  const mustTrySetup = purpose === 'base' && !receipts.length && settings.setup.length > 0;
  if (!pending.length && !mustTrySetup) return { outcome: 'green', receipts, flaky };

  const names = pending.map(({ check }) => check.name).join(', ') || 'set-up';
  const where = {
    base: 'the base',
    submission: 'the submission',
    merge: 'the merge',
    probe: 'a mix of old and new files',
  };
  await noteEvent(project, {
    key: `checking@${site.folder.slice(project.home.length)}/${use}`,
    action: subject.rerun ? 'checking_again' : 'checking',
    task: subject.task,
    detail: `${names} on ${where[purpose]}, ${shortHash(commit)}`,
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

  for (const { check, wasRed } of pending) {
    const result = await runCheck(site, check, checkout);
    if (result.outcome === 'stopped') return result;
    const { name, advisory } = check;
    const receipt = await receiptOf(site, check, result, { commit, tree });
    receipts.push(receipt);
    const knowledge: Knowledge =
      result.outcome === 'passed' ? { green: receipt, wasRed } : { wasRed: true };
    await writeJson(await knowledgeFile(site, tree, check), knowledge);
    if (result.outcome === 'failed' && !advisory) {
      const report = await storeReport(project, result.report);
      return { outcome: 'red', receipts, report, check: name, again: wasRed };
    }
  }
  if (purpose === 'submission' && subject.task)
    await noteCheckOutput(site.git, worktreeOf(project, subject.task), {
      path: checkout.path,
      overlay: writtenFolderOf(project, checkout.path),
    });
  return { outcome: 'green', receipts, flaky };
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
  await writeJson(file, result);
  return result;
}
