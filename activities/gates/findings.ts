import { doerReportOf, type OpenFinding, openFindingsOf } from '../../adapters/runs/findings.js';
import type { Site } from '../../adapters/runs/step.js';
import { findingText } from '../../domain/engine/task/verdict-rules.js';
import type { Finding } from '../../domain/review/gates.js';
import { checkCheckout } from '../checks/checkout.js';
import { runCheck } from '../checks/run-check.js';
import { withBuilds } from '../checks/selection.js';
import type { Gate } from './gate.js';
import { Stopped } from './submission.js';

/** With these the shell says that there is no such program. */
const NOT_RUN = [126, 127];

/** Runs the command that a reviewer gave with a finding, as a check is run. */
export async function failureOfFinding(
  site: Site,
  { id, command: run = '' }: OpenFinding,
  commit: string,
): Promise<{ report: string } | 'stopped' | undefined> {
  const checkout = await checkCheckout(site, commit, `finding-${id}`);
  if ('outcome' in checkout) return checkout.outcome === 'stopped' ? 'stopped' : undefined;
  for (const build of withBuilds(site, site.settings.checks.slice(-1)).slice(0, -1))
    await runCheck(site, build, checkout);
  const result = await runCheck(site, { name: `F${id}`, run }, checkout, {
    job: `${checkout.round}-finding`,
    title: `The command of F${id}`,
  });
  if (result.outcome === 'stopped') return 'stopped';
  return result.outcome === 'failed' && !NOT_RUN.includes(result.exitCode ?? 0)
    ? result
    : undefined;
}

/** No review is paid for while a command shows that a fault of the last one is still there. */
export const findingsGate: Gate = {
  name: 'findings',
  runsPrograms: true,
  async judge({ site, task, commit }) {
    const { contested = [] } = doerReportOf(site.project, task);
    const due = openFindingsOf(site.project, task).filter(
      ({ id, command }) => command && !contested.some(({ finding }) => finding === id),
    );
    const findings: Finding[] = [];
    for (const finding of due) {
      const failure = await failureOfFinding(site, finding, commit);
      if (failure === 'stopped') throw new Stopped();
      if (!failure) continue;
      const contest = `If the finding or its command is wrong, submit with --contest "F${finding.id}: <your evidence>".`;
      findings.push({
        subject: `F${finding.id}`,
        detail: `${findingText(finding)}\n${failure.report}\n${contest}`,
        needs: 'fix',
      });
    }
    const ids = due.map(({ id }) => `F${id}`).join(', ');
    return due.length
      ? { findings, note: `The reviewer's commands for ${ids} now pass.` }
      : { findings, outcome: 'exempt' };
  },
};
