import { join } from 'node:path';
import picomatch from 'picomatch';
import type { CheckResult, Receipt } from '../../domain/receipt.js';
import type { Check } from '../../domain/settings.js';
import { shortHash } from '../../domain/text.js';
import { noteEvent } from '../board/events.js';
import { sha256, storeText } from '../board/store.js';
import type { Site } from '../steps/once.js';
import { readJson, writeJson } from '../system/files.js';
import { checkCheckout } from './checkout.js';
import { runCommand } from './command.js';
import { awaitTurn, endTurn } from './turns.js';

export interface Subject {
  commit: string;
  /** The commit that it changes. Without one it is a base: all checks apply, and set-up is tried. */
  since?: string;
  task?: string;
}

async function checksFor({ git, settings }: Site, { commit, since }: Subject): Promise<Check[]> {
  if (!since || !settings.checks.some(({ paths }) => paths)) return settings.checks;
  const changed = await git.changedFiles(since, commit);
  return settings.checks.filter(({ paths }) => {
    if (!paths) return true;
    const matches = picomatch(paths, { dot: true });
    return changed.some((file) => matches(file));
  });
}

/** Runs the checks that have not yet passed on this very tree, up to the first that fails. */
export async function runChecks(site: Site, subject: Subject): Promise<CheckResult> {
  const { project, settings } = site;
  const tree = await site.git.treeOf(subject.commit);
  const receiptFile = ({ run, cwd }: Check): string => {
    const key = sha256(JSON.stringify([tree, run, cwd ?? '.', settings.setup]));
    return join(project.store, 'receipts', key.slice(0, 2), `${key}.json`);
  };
  const red = async (stage: 'set-up' | 'check', report: string): Promise<CheckResult> => ({
    outcome: 'red',
    stage,
    report: await storeText(project, report),
  });

  const receipts: Receipt[] = [];
  const pending: Check[] = [];
  for (const check of await checksFor(site, subject)) {
    const receipt = await readJson<Receipt>(receiptFile(check));
    if (receipt) receipts.push({ ...receipt, name: check.name });
    else pending.push(check);
  }
  const mustTrySetup = !subject.since && !receipts.length && settings.setup.length > 0;
  if (!pending.length && !mustTrySetup) return { outcome: 'green', receipts };

  const names = pending.map(({ name }) => name).join(', ') || 'set-up';
  await noteEvent(project, {
    key: `checking@${site.folder.slice(project.home.length)}`,
    action: 'checking',
    task: subject.task,
    detail: `${names} on ${subject.since ? '' : 'the base, '}${shortHash(subject.commit)}`,
  });
  const checkout = await checkCheckout(site, subject.commit);
  if ('outcome' in checkout) {
    return checkout.outcome === 'failed' ? red('set-up', checkout.report) : checkout;
  }

  for (const check of pending) {
    const result = await runCommand(site, {
      ...check,
      job: `${checkout.round}-test-${settings.checks.indexOf(check) + 1}-${sha256(check.run).slice(0, 6)}`,
      title: `Check "${check.name}"`,
      checkout: checkout.path,
      timeoutMs: check.timeoutMs ?? settings.config.timeouts.checkMs,
      admit: settings.checks.some(({ exclusive }) => exclusive)
        ? (job) => awaitTurn(site, { job, exclusive: Boolean(check.exclusive) })
        : undefined,
    }).finally(() => endTurn(site));
    if (result.outcome === 'stopped') return result;
    if (result.outcome === 'failed') return red('check', result.report);

    const { started, ended } = result;
    const receipt = { name: check.name, run: check.run, tree, started, ended };
    await writeJson(receiptFile(check), receipt);
    receipts.push(receipt);
  }
  return { outcome: 'green', receipts };
}
