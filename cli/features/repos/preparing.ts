import { readMembership } from '../../../adapters/project/membership.js';
import type { Settings } from '../../../adapters/records/settings.js';
import { dollars } from '../../../domain/engine/budget/usage.js';
import { activeGoal } from '../../../domain/engine/pipeline/control.js';
import { settingsForRun } from '../../client/starting.js';
import { accountIn } from '../../output/budget.js';
import { type Outset, outsetOf } from '../run/run-report.js';
import type { Group, Member } from './group.js';
import { within } from './together.js';

/** A repository that is ready to be started. */
export interface PreparedRepo extends Member {
  settings: Settings;
  outset: Outset;
}

export const hasOwnWork = ({ ledger }: Member): boolean =>
  ledger.openTasks().length > 0 || Boolean(activeGoal(ledger.pipelineState()));

/** What any of them lacks is told before the first is paid for. */
export async function prepareRepos(group: Group, maxAgents?: number): Promise<PreparedRepo[]> {
  const repos: PreparedRepo[] = [];
  for (const member of group.members) {
    const isHome = member.project.root === group.top;
    if (!member.isListed && !(isHome && hasOwnWork(member))) continue;
    const settings = await within(member, async () => {
      const { config, repo, inheritsFrom } = await readMembership(member.project, group.top);
      config.maxAgents = maxAgents ?? config.maxAgents;
      return { ...(await settingsForRun(member, true, config)), repo, inheritsFrom };
    });
    repos.push({ ...member, settings, outset: outsetOf(member.ledger) });
  }
  return repos;
}

/** What adds up over the repositories, which a person may have meant for all of them. */
export function describeSums(repos: PreparedRepo[], isAtOnce: boolean): string[] {
  const caps = repos.map(
    ({ ledger, settings }) => accountIn(ledger, settings.config).limits.budget.projectUsd,
  );
  const sum = caps.reduce((total: number, cap) => total + (cap ?? Infinity), 0);
  const agents = repos.reduce((total, { settings }) => total + settings.config.maxAgents, 0);
  const names = repos.map(({ name }) => name).join(', ');
  return [
    `Repositories: ${names}, ${isAtOnce ? `all at once, with up to ${agents} agents in all` : 'one at a time'}.`,
    `Each has a budget of its own. ${sum < Infinity ? `Their project caps add up to ${dollars(sum)}.` : 'Not all have a project cap.'}`,
  ];
}
