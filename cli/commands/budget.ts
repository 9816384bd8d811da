import { readMembership } from '../../adapters/project/membership.js';
import { saveSettings } from '../../adapters/records/settings.js';
import { settleAbandoned } from '../../adapters/runs/command-ledger.js';
import { amountOf, type Cap, capsOf, flagOf, LINES } from '../../domain/engine/budget/budget.js';
import { limitsOf } from '../../domain/engine/budget/limits.js';
import { type Account, budgetHold, spentOn } from '../../domain/engine/budget/reserve.js';
import { chargeOf } from '../../domain/engine/budget/spend.js';
import { isHeldByBudget, spentBy } from '../../domain/engine/budget/task-budget.js';
import { rounded } from '../../domain/engine/budget/usage.js';
import { fundsUnderWay } from '../../domain/engine/project/account.js';
import type { Task } from '../../domain/engine/task/task.js';
import { limitsUpdate } from '../../workflows/shared/messages.js';
import { releaseFromBudget } from '../client/releasing.js';
import { Session } from '../client/session.js';
import { settingsForRun } from '../client/starting.js';
import { changeConfig } from '../features/setup/config-file.js';
import { accountIn } from '../output/budget.js';
import { bar, table } from '../output/terminal.js';
import { LizaCommand, type Outcome, type Place } from '../shared/base.js';
import { textFlag } from '../shared/flags.js';

/** Has the project work under the new figures at once. One that is not running stays so. */
async function apply(place: Place): Promise<void> {
  const { ledger } = place;
  const open = ledger.openTasks();
  if (ledger.record()?.mode !== 'running' && !open.some(isHeldByBudget)) return;
  const settings = await settingsForRun(place);
  const session = await Session.open(place, { forAgents: true });
  const limits = limitsOf(settings.config);
  await saveSettings(session.project, settings);
  await session.update(limitsUpdate, { limits });
  await releaseFromBudget(session, limits);
}

/** For a task or a run, the figure is that of the unfinished one that has used most. */
function usedOf(cap: Cap, account: Account, open: Task[]): number {
  if (cap.scope !== 'task' && cap.scope !== 'run') return spentOn(cap, account);
  const spends = open.flatMap((task) =>
    cap.scope === 'task' ? spentBy(task) : task.runs.map(chargeOf),
  );
  return spends.reduce((most, spend) => Math.max(most, spend[cap.measure]), 0);
}

export default class Budget extends LizaCommand<typeof Budget> {
  static override summary = 'Show the budgets and what is left of them, or change one.';
  static override description =
    'Each budget has a flag, --SCOPE-MEASURE, though only those in dollars are listed. Scopes: run, task, sprint, day, project. Measures: usd, tokens, time, tool-calls, runs.';
  static override examples = ['liza budget', 'liza budget --project-usd 80 --task-time 2h'];
  static override flags = Object.fromEntries(
    LINES.map((line) => [
      flagOf(line),
      textFlag('AMOUNT', `Set budget.${line.name}.`, { hidden: line.measure !== 'usd' }),
    ]),
  );

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { project, ledger } = place;
    const changes = LINES.flatMap((line): [string, string][] => {
      const value: unknown = this.flags[flagOf(line)];
      return typeof value === 'string' ? [[`budget.${line.name}`, value]] : [];
    });
    if (changes.length) {
      await changeConfig(project, changes);
      await apply(place);
    }

    await settleAbandoned(ledger);
    const account = accountIn(ledger, (await readMembership(project)).config);
    const { budget } = account.limits;
    const [record, open] = [ledger.record(), ledger.openTasks()];
    const underWay = [
      ...(record ? fundsUnderWay(record) : []),
      ...ledger.commandLedger().reservations.map(({ funds }) => funds),
    ];
    const lines = capsOf(budget).map((cap) => {
      const isShared = cap.scope !== 'task' && cap.scope !== 'run';
      const reserved = underWay.reduce(
        (sum, { allowance }) => sum + (allowance[cap.measure] ?? 0),
        0,
      );
      return {
        ...cap,
        used: usedOf(cap, account, open),
        reserved: isShared ? reserved : 0,
        isDefault: cap.name === 'project_usd' && Boolean(budget.isDefault),
      };
    });
    const rows = lines.map(({ name, measure, limit, used, reserved, isDefault }) => [
      name + (isDefault ? ' (default)' : ''),
      ...[limit, used, reserved].map((amount) => amountOf(measure, amount)),
      bar(used / limit),
    ]);
    const [hold, held] = [budgetHold(account), open.filter(isHeldByBudget).map(({ id }) => id)];
    const isStale =
      !changes.length &&
      record?.mode === 'running' &&
      JSON.stringify(record.limits.budget) !== JSON.stringify(budget);
    const words = [
      rows.length
        ? table([['BUDGET', 'LIMIT', 'USED', 'RESERVED'], ...rows])
        : 'There is no budget.',
      isStale && 'The running project has other figures. liza resume gives it these.',
      hold && `${hold.reason}\n→ ${hold.next}`,
      ...held.map((id) => `Task ${id} is over a budget of its own: liza get ${id}.blocked_reason`),
      changes.length > 0 && !hold && `Next: liza ${record?.mode === 'running' ? 'status' : 'run'}`,
    ];
    const budgets = lines.map(({ name, measure, limit, used, reserved, isDefault }) => {
      const figure = (amount: number): number =>
        rounded(measure === 'timeMs' ? amount / 1000 : amount);
      return {
        key: name,
        limit: figure(limit),
        used: figure(used),
        reserved: figure(reserved),
        is_default: isDefault,
      };
    });
    return {
      result: { budgets, hold, blocked_tasks: held },
      text: words.filter(Boolean).join('\n'),
      isAnswer: true,
    };
  }
}
