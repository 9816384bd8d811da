import { nameOf } from '../../adapters/project/choose-agents.js';
import { providerNamed } from '../../adapters/providers/index.js';
import type { Settings } from '../../adapters/records/settings.js';
import { ratesFor } from '../../adapters/runs/prices.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { blindCharge, isTakenAtItsWord } from '../../domain/budget/charge.js';
import { amountOf, capsOf, SHARED_SCOPES } from '../../domain/engine/budget/budget.js';
import { limitsOf } from '../../domain/engine/budget/limits.js';
import { type Account, reservationOf, spentOn } from '../../domain/engine/budget/reserve.js';
import { spendingOf, sumSpending } from '../../domain/engine/budget/spend.js';
import { dollars } from '../../domain/engine/budget/usage.js';
import type { AgentChoice, Config } from '../../domain/settings.js';

/** The project's account under this config, whether or not a worker is running. */
export function accountIn(ledger: Ledger, config: Config): Account {
  // In this order, a task that finishes meanwhile is in one of the two.
  const listed = ledger.openTasks();
  const { spending, recent } = ledger.totals();
  const open = listed.filter((task) => !recent.some(({ sequence }) => sequence === task.sequence));
  return {
    limits: limitsOf(config),
    spending: sumSpending([
      spending,
      ...[...open, ledger.commandLedger()].map(({ runs }) => spendingOf(runs)),
    ]),
    now: Date.now(),
    sprint: ledger.pipelineState().sprint.number,
  };
}

/** What a person should know of an agent whose cost Liza cannot follow. */
async function caveatOn(
  choice: AgentChoice,
  config: Config,
  { limits }: Account,
): Promise<string[]> {
  const { budget } = limits;
  const { reportsUsage, assumedModel, sessionLog } = providerNamed(
    choice.provider,
    config.providers,
  );
  const name = nameOf(choice);
  if (isTakenAtItsWord(budget, Object.hasOwn(config.providers, choice.provider))) {
    return reportsUsage === 'never' && budget.isDefault
      ? [`${name} reports no cost, so the default cap does not bind it.`]
      : [];
  }
  const isLive = reportsUsage === 'as-it-goes';
  // Where the log holds tokens alone, those still need a price.
  const tellsCost = !sessionLog || sessionLog.hasCost;
  if ((isLive && tellsCost) || !capsOf(budget).some(({ measure }) => measure === 'usd')) return [];
  const charge = `each of its runs is charged ${dollars(blindCharge(budget, 'usd'))}`;
  if (reportsUsage === 'never') return [`${name} reports no cost, so ${charge} (budget.run_usd).`];
  const isPriced = await ratesFor([choice.model ?? assumedModel], config.prices);
  if (isLive && isPriced) return [];
  return [
    isPriced
      ? `${name} reports its usage only when a run ends, so one run can pass its reservation.`
      : `${name} has no known price, so ${charge} or more, unless it reports a cost. Give its model under prices.`,
  ];
}

function reservations(account: Account): string {
  const { limits } = account;
  const caps = capsOf(limits.budget, SHARED_SCOPES).filter(({ measure }) => measure === 'usd');
  if (!caps.length) return '';
  const each = reservationOf(limits, 'usd');
  const left = Math.min(...caps.map((cap) => cap.limit - spentOn(cap, account)));
  const atOnce = Math.max(1, Math.floor(left / each));
  const narrows =
    atOnce < limits.maxAgents ? `, which leaves room for ${atOnce} at a time (budget.run_usd)` : '';
  return ` Each run reserves up to ${dollars(each)}${narrows}.`;
}

export async function describeBudget(
  ledger: Ledger,
  { config, agents }: Settings,
  until?: string,
): Promise<string[]> {
  const account = accountIn(ledger, config);
  const { budget } = account.limits;
  const caps = capsOf(budget).map((cap) => {
    const spent = cap.scope === 'run' || cap.scope === 'task' ? 0 : spentOn(cap, account);
    const notes = [
      cap.name === 'project_usd' && budget.isDefault && 'the default',
      spent > 0 && `${amountOf(cap.measure, spent)} used`,
    ].filter(Boolean);
    return `${amountOf(cap.measure, cap.limit)} per ${cap.scope}${notes.length ? ` (${notes.join(', ')})` : ''}`;
  });
  const choices = agents
    ? [
        agents.doer,
        agents.reviewer,
        ...Object.values(agents.roles),
        ...(agents.routing ?? []).flatMap(({ use }) => use),
      ]
    : [];
  const caveats = await Promise.all(choices.map((choice) => caveatOn(choice, config, account)));
  return [
    `Budget: ${caps.join(', ') || 'none'}.${reservations(account)} liza budget changes that.`,
    ...(until ? [`Until: ${new Date(until).toString().replace(/:\d\d GMT.*/, '')}`] : []),
    ...new Set(caveats.flat()),
  ];
}
