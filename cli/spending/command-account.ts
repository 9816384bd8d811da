import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pricing } from '../../activities/agents/metering/bill.js';
import { runAgent } from '../../activities/agents/run-agent.js';
import { agentJob } from '../../activities/agents/run-plan.js';
import { StateExport } from '../../activities/board/export-state.js';
import { assertNoStrayExport } from '../../activities/board/import-board.js';
import { Ledger } from '../../activities/board/ledger.js';
import { mendStore } from '../../activities/mending/survey.js';
import { ensureFolder } from '../../activities/project/folders.js';
import { readMembership } from '../../activities/project/membership.js';
import { openProject } from '../../activities/project/project.js';
import { hasStarted } from '../../activities/runner/job.js';
import * as commandLedger from '../../activities/spending/command-ledger.js';
import type { PaidRun, Reservation } from '../../activities/spending/command-ledger.js';
import { stopFileOf } from '../../activities/steps/step-folder.js';
import { identify, type ProcessIdentity } from '../../activities/system/process-identity.js';
import { BudgetSpent } from '../../domain/budget/command-runs.js';
import type { CommandRun, PaidCommand } from '../../domain/budget/command-runs.js';
import { budgetHold, reserve, within, type Funds } from '../../domain/budget/reserve.js';
import type { Allowance } from '../../domain/budget/spend.js';
import { messageOf } from '../../domain/errors.js';
import { limitsOf } from '../../domain/limits.js';
import { fundsUnderWay } from '../../domain/project/account.js';
import { recordOf } from '../../domain/project/allot.js';
import { newProject } from '../../domain/project/project.js';
import type { Config } from '../../domain/settings.js';
import { runRecordOf } from '../../domain/task/run.js';
import { liveWorker } from '../../worker/presence.js';
import { exportUpdate } from '../../workflows/messages.js';
import type { Place } from '../base.js';
import { accountIn } from '../output/budget.js';
import { Session } from '../session.js';
import { signalCommandSpend } from './telling.js';

const LOOK_AGAIN_MS = 500;

export interface Claim extends Pick<Reservation, 'folder' | 'visit'> {
  /** What to set aside in place of the usual amounts. */
  wants?: Allowance;
  /** What a budget of its own has left. */
  most?: Allowance;
  /** Asked while it must wait for the runs under way. */
  givesUp(): boolean;
}

/** Puts the runs that a command makes itself on the project's account. It starts no worker. */
export class CommandAccount {
  private session?: Promise<Session>;
  private hasToldOfWait = false;

  private constructor(
    private readonly place: Place,
    private readonly command: PaidCommand,
    public config: Config,
  ) {}

  static async open(found: Place, command: PaidCommand): Promise<CommandAccount> {
    await assertNoStrayExport(found.ledger);
    const project = await openProject(found.repository);
    // The export is about to be written over, and may hold what the ledger has lost.
    mendStore(project);
    const { config } = await readMembership(project);
    return new CommandAccount({ ...found, project, ledger: new Ledger(project) }, command, config);
  }

  get pricing(): Pricing {
    return { budget: this.config.budget, prices: this.config.prices };
  }

  readonly run: PaidRun = async (step, most) => {
    const { folder } = step;
    let reservation: Reservation | undefined;
    // A run that a killed command began has its reservation, or its charge.
    if (!(await hasStarted(agentJob(folder)))) {
      await mkdir(folder, { recursive: true });
      const givesUp = (): boolean => existsSync(stopFileOf(folder));
      reservation = await this.reserve({ folder, wants: step.funds?.allowance, most, givesUp });
      if (!reservation) return { type: 'passed' };
    }
    const event = await runAgent({ ...step, funds: reservation?.funds }).catch(
      async (error: unknown) => {
        if (reservation) await this.settle(folder, await commandLedger.chargeLeftBy(reservation));
        throw error;
      },
    );
    const { command } = this;
    await this.settle(
      folder,
      event.type === 'ran' ? { ...runRecordOf(event.report), command } : undefined,
    );
    return event;
  };

  /**
   * The reservation is written first, and made known to the project, which from then on grants only
   * what fits beside it. So its turn comes when the runs that were under way leave room.
   */
  async reserve(claim: Claim): Promise<Reservation | undefined> {
    const { ledger } = this.place;
    const { folder, visit } = claim;
    await this.catchUp();
    const wanted: Reservation = {
      ...{ folder, visit, command: this.command, pricing: this.pricing },
      ...{ owner: identify(process.pid) as ProcessIdentity, made: new Date().toISOString() },
      funds: this.fundsFor(claim, []) as Funds,
    };
    await commandLedger.saveReservation(ledger, wanted);
    let funds: Funds | undefined;
    try {
      await this.tellWorker();
      funds = await this.awaitTurn(claim);
    } finally {
      if (!funds) await this.settle(folder);
    }
    if (!funds) return undefined;
    await commandLedger.saveReservation(ledger, { ...wanted, funds });
    return { ...wanted, funds };
  }

  /** Ends the folder's reservation, and charges the run if there was one. */
  async settle(folder: string, run?: CommandRun): Promise<void> {
    await commandLedger.settle(this.place.ledger, folder, run);
    // The charge is stored, and the run's result must not be lost for want of passing it on.
    try {
      if (!(await this.tellWorker())) await this.export();
    } catch (error) {
      this.place.say(`The run is charged, but the export is behind: ${messageOf(error)}`);
    }
  }

  /** A budget may be raised meanwhile, and another command may die. */
  private async catchUp(): Promise<void> {
    const { ledger, project } = this.place;
    // A slip in the config is for the next command to tell, and must not end a paid run.
    this.config = (await readMembership(project).catch(() => this)).config;
    await commandLedger.settleAbandoned(ledger);
  }

  private fundsFor({ wants, most }: Claim, underWay: Allowance[]): Funds | undefined {
    const account = accountIn(this.place.ledger, this.config);
    const hold = budgetHold(account);
    if (hold) throw new BudgetSpent(`${hold.reason} Raise it with liza budget.`);
    const funds = reserve(account, underWay, wants);
    return funds && { ...funds, allowance: within(funds.allowance, most) };
  }

  private async awaitTurn(claim: Claim): Promise<Funds | undefined> {
    const { ledger, project, say } = this.place;
    for (;;) {
      // Read before the spend, so that a run which ends meanwhile counts twice rather than never.
      const record = ledger.record();
      const { reservations } = ledger.commandLedger();
      const turn = reservations.findIndex(({ folder }) => folder === claim.folder);
      const ahead = reservations.slice(0, Math.max(0, turn));
      const tasks = record ? fundsUnderWay(record) : [];
      const held = [...tasks, ...ahead.map(({ funds }) => funds)];
      const funds = this.fundsFor(
        claim,
        held.map(({ allowance }) => allowance),
      );
      if (funds || claim.givesUp()) return funds;
      if (!ahead.length && !(await liveWorker(project))) {
        throw new BudgetSpent(
          "Tasks' runs have reserved the rest of the budget, and no worker is there to count them. " +
            'Let them end with liza run or liza stop, or raise it with liza budget.',
        );
      }
      if (
        !this.hasToldOfWait &&
        (tasks.length || ahead.some((it) => it.owner.pid !== process.pid))
      ) {
        say('Waiting: the runs under way have reserved the rest of the budget. See liza budget.');
        this.hasToldOfWait = true;
      }
      await sleep(LOOK_AGAIN_MS);
      await this.catchUp();
    }
  }

  /** Returns once the project's record shows it. False with no worker: the next reads the file first. */
  private async tellWorker(): Promise<boolean> {
    if (!(await liveWorker(this.place.project))) return false;
    const session = await (this.session ??= Session.open(this.place));
    await signalCommandSpend(session);
    await session.update(exportUpdate, { rebuild: false });
    return true;
  }

  private async export(): Promise<void> {
    const { ledger, project } = this.place;
    const record = ledger.record() ?? recordOf(newProject(limitsOf(this.config)));
    const folder = await ensureFolder(project, '.liza');
    await new StateExport(ledger).write(folder, ledger.openTasks(), record);
  }
}
