import type { CommandRun } from '../../domain/budget/command-runs.js';
import type { Funds } from '../../domain/engine/budget/reserve.js';
import { NO_SPEND, type Spend } from '../../domain/engine/budget/spend.js';
import { NO_USAGE } from '../../domain/engine/budget/usage.js';
import { billOf, meterSpecOf, type Pricing } from './bill.js';
import { usedSoFar } from './meter.js';
import { SessionLog, type LogScope } from './session-log.js';
import { providerOf, type RunPlan } from './run-plan.js';
import type { RunSummary } from './transcript.js';
import type { ProcessIdentity } from '../system/process-identity.js';

/** A takeover may have several reservations in a row, so none of them bounds its cost. */
const ANY_DOLLARS = { usd: Infinity };

/** A person's time with an agent in a task's worktree. */
export interface Visit {
  task: string;
  step: number;
  plan: RunPlan;
  started: string;
  /** Absent for a CLI whose records Liza cannot read. */
  log?: Omit<LogScope, 'since'>;
  /** Absent until the CLI has started. */
  program?: ProcessIdentity;
}

/** A terminal shows Liza nothing, so a takeover is measured by the CLI's own record. */
export class TakeoverMeter {
  private readonly log?: SessionLog;

  constructor(
    private readonly visit: Visit,
    private readonly pricing: Pricing,
  ) {
    const { plan, log, started: since } = visit;
    const format = providerOf(plan).sessionLog;
    this.log = format && log && new SessionLog(format, { ...log, since });
  }

  private async summary(final: boolean): Promise<RunSummary> {
    const { log, visit } = this;
    await log?.readOn(final);
    const seen = log?.seen();
    // A resumed conversation has answers, so a record that shows none is one that Liza cannot read.
    const hasTotal = Boolean(seen ?? (visit.log?.sessionId ? log?.earlier() : log));
    const usage = { ...NO_USAGE, unpricedRuns: hasTotal ? 0 : 1 };
    return { usage, ...seen, hasTotal, toolCalls: 0, lastWords: '' };
  }

  async used(): Promise<Spend> {
    const spec = { ...meterSpecOf(this.visit.plan, this.pricing), allowance: ANY_DOLLARS };
    return { ...NO_SPEND, ...(await usedSoFar(await this.summary(false), spec)) };
  }

  async charge(funds: Funds): Promise<CommandRun> {
    const { task, step, plan, started } = this.visit;
    const { roleType, agent, provider, vendor, billing } = plan;
    const [summary, ended] = [await this.summary(true), new Date().toISOString()];
    const allowance = { ...funds.allowance, ...ANY_DOLLARS };
    // The time is the person's, and a budget's is that of agents.
    const job = { ending: { type: 'exited', code: 0 }, started, ended: started } as const;
    const bill = await billOf(
      { ...plan, funds: { ...funds, allowance } },
      this.pricing,
      summary,
      job,
    );
    return {
      ...{ command: 'takeover', task, step, roleType, agent, provider, vendor, billing },
      ...{ model: plan.model ?? summary.model, started, ended, outcome: 'stopped', ...bill },
    };
  }
}
