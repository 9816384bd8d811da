import type { Site } from '../../adapters/runs/step.js';
import { sha256, storeText } from '../../adapters/store/texts.js';
import type { Receipt } from '../../domain/review/receipt.js';
import type { Check } from '../../domain/settings.js';
import { type Command, type CommandResult, runCommand } from './command.js';
import { awaitTurn, endTurn } from './turns.js';

export function runCheck(
  site: Site,
  check: Check,
  checkout: { path: string; round: string },
  own?: Partial<Pick<Command, 'job' | 'title' | 'variables' | 'writable' | 'shown'>>,
): Promise<CommandResult> {
  const { checks, config } = site.settings;
  return runCommand(site, {
    ...check,
    job: `${checkout.round}-test-${checks.findIndex(({ name }) => name === check.name) + 1}-${sha256(check.run).slice(0, 6)}`,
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
