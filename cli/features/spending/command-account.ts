import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CommandSteps } from '../../../activities/command/command-steps.js';
import { StateExport } from '../../../adapters/exports/state.js';
import { hasStarted } from '../../../adapters/jobs/job.js';
import { readMembership } from '../../../adapters/project/membership.js';
import { openProject, type Project } from '../../../adapters/project/project.js';
import { liveWorker } from '../../../adapters/project/worker-presence.js';
import type { Pricing } from '../../../adapters/runs/bill.js';
import type { Reservation } from '../../../adapters/runs/command-ledger.js';
import * as commandLedger from '../../../adapters/runs/command-ledger.js';
import { agentJob } from '../../../adapters/runs/run-plan.js';
import type { Step } from '../../../adapters/runs/step.js';
import { ensureFolder } from '../../../adapters/store/folders.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { mendStore } from '../../../adapters/store/mend.js';
import { stopFileOf } from '../../../adapters/store/step-folder.js';
import { identify, type ProcessIdentity } from '../../../adapters/system/process-identity.js';
import {
  BudgetSpent,
  type CommandRun,
  type PaidCommand,
} from '../../../domain/budget/command-runs.js';
import { limitsOf } from '../../../domain/engine/budget/limits.js';
import { budgetHold, type Funds, reserve, within } from '../../../domain/engine/budget/reserve.js';
import type { Allowance } from '../../../domain/engine/budget/spend.js';
import { messageOf } from '../../../domain/engine/errors.js';
import { fundsUnderWay } from '../../../domain/engine/project/account.js';
import { recordOf } from '../../../domain/engine/project/allot.js';
import { newProject } from '../../../domain/engine/project/project.js';
import type { StepEvent } from '../../../domain/engine/task/events.js';
import { runRecordOf } from '../../../domain/engine/task/run.js';
import type { Config } from '../../../domain/settings.js';
import { exportUpdate } from '../../../workflows/shared/messages.js';
import { Session } from '../../client/session.js';
import { assertNoStrayExport } from '../../client/stray-export.js';
import { accountIn } from '../../output/budget.js';
import type { Place } from '../../shared/base.js';
import { signalCommandSpend } from './telling.js';

const LOOK_AGAIN_MS = 500;

export interface FundsRequest extends Pick<Reservation, 'folder' | 'visit'> {
  /** What to set aside in place of the usual amounts. */
  wants?: Allowance;
  /** What a budget of its own has left. */
  most?: Allowance;
  /** Asked while it must wait for the runs under way. */
  givesUp(): boolean;
}

/** Puts the runs that a command makes itself on the project's account. It does not start the project's worker. */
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

  get project(): Project {
    return this.place.project;
  }

  get pricing(): Pricing {
    return { budget: this.config.budget, prices: this.config.prices };
  }

  async run(runAgent: CommandSteps['runAgent'], step: Step, most?: Allowance): Promise<StepEvent> {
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
  }

  /**
   * The reservation is written first, and made known to the project, which from then on grants only
   * what fits beside it. So its turn comes when the runs that were under way leave room.
   */
  async reserve(claim: FundsRequest): Promise<Reservation | undefined> {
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

  private fundsFor({ wants, most }: FundsRequest, underWay: Allowance[]): Funds | undefined {
    const account = accountIn(this.place.ledger, this.config);
    const hold = budgetHold(account);
    if (hold) throw new BudgetSpent(`${hold.reason} Raise it with liza budget.`);
    const funds = reserve(account, underWay, wants);
    return funds && { ...funds, allowance: within(funds.allowance, most) };
  }

  private async awaitTurn(claim: FundsRequest): Promise<Funds | undefined> {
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
