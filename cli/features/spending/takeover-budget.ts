import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger } from '../../../adapters/store/ledger.js';
import {
  saveCharge,
  saveReservation,
  type Reservation,
} from '../../../adapters/runs/command-ledger.js';
import { endProcess, identify } from '../../../adapters/system/process-identity.js';
import { TakeoverMeter, type Visit } from '../../../adapters/runs/takeover-meter.js';
import { amountOf, capsOf, flagOf } from '../../../domain/engine/budget/budget.js';
import { BudgetSpent, takeoverSpendOf } from '../../../domain/budget/command-runs.js';
import { exhausted, within } from '../../../domain/engine/budget/reserve.js';
import {
  NO_SPEND,
  sumSpend,
  type Allowance,
  type Spend,
} from '../../../domain/engine/budget/spend.js';
import { allowanceLeft, overBudget } from '../../../domain/engine/budget/task-budget.js';
import { messageOf } from '../../../domain/engine/errors.js';
import type { Task } from '../../../domain/engine/task/task.js';
import type { CommandAccount } from './command-account.js';

const LOOK_EVERY_MS = 500;
/** For the CLI to put the terminal back and note its cost. */
const GRACE_MS = 5000;
/** A person's time and tool calls count against no budget. */
const WANTS: Allowance = { timeMs: 0, toolCalls: 0 };

/** Holds a person's conversation with an agent to the budgets, one reservation after another. */
export class TakeoverBudget {
  /** Why Liza ended the CLI, if it did. */
  refusal?: string;
  private readonly meter: TakeoverMeter;
  private readonly ended = new AbortController();
  private reservation?: Reservation;
  /** What was used under earlier reservations. */
  private charged = NO_SPEND;
  private watching?: Promise<void>;

  constructor(
    private readonly account: CommandAccount,
    private readonly ledger: Ledger,
    private readonly task: Task,
    private readonly visit: Visit,
  ) {
    this.meter = new TakeoverMeter(visit, account.pricing);
  }

  /** Throws `BudgetSpent` if there is no room. Only before the CLI has started does it wait for some. */
  async reserve(): Promise<void> {
    const { account, visit } = this;
    const { budget } = account.config;
    const takeoverSpend = takeoverSpendOf(this.task, this.ledger.commandLedger().runs);
    const task = { ...this.task, takeoverSpend };
    const overspent = overBudget(task, budget);
    if (overspent) throw new BudgetSpent(overspent);
    let most = allowanceLeft(task, budget);
    for (const cap of capsOf(budget, ['run'])) {
      const { measure, limit, name } = cap;
      if (exhausted({ [measure]: this.charged[measure] }, { [measure]: limit })) {
        const cause = `It has used the ${amountOf(measure, limit)} that budget.${name} allows.`;
        throw new BudgetSpent(`${cause} Raise that with liza budget --${flagOf(cap)} MORE.`);
      }
      most = within(most, { [measure]: limit - this.charged[measure] });
    }
    const givesUp = (): boolean => visit.program !== undefined;
    const claim = { folder: visit.plan.cwd, visit, wants: WANTS, most, givesUp };
    const reservation = await account.reserve(claim);
    if (!reservation)
      throw new BudgetSpent('The runs under way have reserved the rest of the budget.');
    this.reservation = reservation;
  }

  async follow(pid: number): Promise<void> {
    const { visit, reservation } = this;
    const program = (visit.program = identify(pid));
    if (!program || !reservation) return;
    await saveReservation(this.ledger, { ...reservation, visit });
    this.watching = this.watch().catch((error: unknown) => {
      this.refusal = messageOf(error);
      return endProcess(program, GRACE_MS);
    });
  }

  /** Charges what it used, once the CLI has ended. Answers that, if the CLI ever started. */
  async close(): Promise<Spend | undefined> {
    const { visit } = this;
    this.ended.abort();
    await this.watching;
    const funds = this.reservation?.funds;
    const run = visit.program && funds && (await this.meter.charge(funds));
    await this.account.settle(visit.plan.cwd, run);
    return run?.charged;
  }

  private async watch(): Promise<void> {
    const { signal } = this.ended;
    while (await sleep(LOOK_EVERY_MS, true, { signal }).catch(() => false)) {
      const { funds } = this.reservation as Reservation;
      const used = await this.meter.used();
      const { usd = Infinity, tokens = Infinity } = funds.allowance;
      const ceiling = sumSpend([this.charged, { usd, tokens }]);
      if (!exhausted({ usd: used.usd, tokens: used.tokens }, ceiling)) continue;
      this.charged = used;
      await saveCharge(this.ledger, { ...(await this.meter.charge(funds)), charged: used });
      await this.reserve();
    }
  }
}
