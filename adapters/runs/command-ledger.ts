// Commands write this one file of the ledger themselves, since they may run with no worker.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mergedRuns, type CommandRun, type PaidCommand } from '../../domain/budget/command-runs.js';
import type { Funds } from '../../domain/engine/budget/reserve.js';
import { NO_SPEND } from '../../domain/engine/budget/spend.js';
import { NO_USAGE } from '../../domain/engine/budget/usage.js';
import type { RunRecord } from '../../domain/engine/task/run.js';
import { hasStarted, liveProcess } from '../jobs/job.js';
import { COMMAND_RUNS_FILE, type Ledger } from '../store/ledger.js';
import { stopStep } from '../store/step-folder.js';
import { isAlive, type ProcessIdentity } from '../system/process-identity.js';
import { withLock } from '../system/process-lock.js';
import type { Pricing } from './bill.js';
import { agentJob } from './run-plan.js';
import { settleStep } from './settle.js';
import { TakeoverMeter, type Visit } from './takeover-meter.js';

/** It holds all that is needed to charge the run, should its command die. */
export interface Reservation {
  /** The step's folder, or the worktree that was taken over. */
  folder: string;
  command: PaidCommand;
  owner: ProcessIdentity;
  funds: Funds;
  pricing: Pricing;
  made: string;
  visit?: Visit;
}

export interface CommandLedger {
  runs: CommandRun[];
  /** In the order in which they get their turn. */
  reservations: Reservation[];
}

/** Whoever tells the workflow of the file holds this too, so that no old figure comes last. */
export const withCommandLock = <T>({ project }: Ledger, work: () => Promise<T>): Promise<T> =>
  withLock(join(project.store, 'locks', 'command-runs'), work);

const change = (ledger: Ledger, edit: (file: CommandLedger) => CommandLedger): Promise<void> =>
  withCommandLock(ledger, () => ledger.write(COMMAND_RUNS_FILE, edit(ledger.commandLedger())));

/** One that is saved again keeps its turn. A new one for the folder replaces it, and goes last. */
export const saveReservation = (ledger: Ledger, saved: Reservation): Promise<void> =>
  change(ledger, ({ runs, reservations }) => {
    const kept = reservations.filter(
      (one) => one.folder !== saved.folder || one.made === saved.made,
    );
    const byFolder = new Map([...kept, saved].map((one) => [one.folder, one]));
    return { runs, reservations: [...byFolder.values()] };
  });

/** Stores what a run has used so far. */
export const saveCharge = (ledger: Ledger, run: CommandRun): Promise<void> =>
  change(ledger, (file) => ({ ...file, runs: mergedRuns(file.runs, [run]) }));

const settled = (file: CommandLedger, folder: string, run?: CommandRun): CommandLedger => ({
  runs: mergedRuns(file.runs, run ? [run] : []),
  reservations: file.reservations.filter((one) => one.folder !== folder),
});

/** Puts the charge, if there is one, in the place of the folder's reservation. */
export const settle = (ledger: Ledger, folder: string, run?: CommandRun): Promise<void> =>
  change(ledger, (file) => settled(file, folder, run));

/** Adds those that the ledger lacks. */
export async function adoptRuns(ledger: Ledger, found: CommandRun[]): Promise<void> {
  const { runs } = ledger.commandLedger();
  if (mergedRuns(found, runs).length === runs.length) return;
  await change(ledger, (file) => ({ ...file, runs: mergedRuns(found, file.runs) }));
}

/** Nothing is left to tell what it used, as after LIZA_HOME was deleted. */
function untraced({ funds, made }: Reservation): RunRecord {
  const { allowance, day, sprint } = funds;
  return {
    ...{ step: 1, roleType: 'doer', agent: 'unknown', provider: 'unknown', vendor: 'unknown' },
    ...{ started: made, ended: made, outcome: 'killed', costSource: 'unknown', day, sprint },
    usage: { ...NO_USAGE, unpricedRuns: 1 },
    charged: { ...NO_SPEND, ...allowance, runs: 1 },
  };
}

/** What a run that was cut off had used. Undefined if it never began, and now it cannot. */
export async function chargeLeftBy(reservation: Reservation): Promise<CommandRun | undefined> {
  const { folder, command, pricing, funds, visit } = reservation;
  if (visit) return visit.program && new TakeoverMeter(visit, pricing).charge(funds);
  if (!existsSync(folder)) return { ...untraced(reservation), command };
  if (!(await hasStarted(agentJob(folder)))) await stopStep(folder);
  const run = await settleStep(folder, pricing);
  return run && { ...run, command };
}

async function isAbandoned({ owner, folder, visit }: Reservation): Promise<boolean> {
  if (isAlive(owner)) return false;
  return visit ? !visit.program || !isAlive(visit.program) : !(await liveProcess(agentJob(folder)));
}

/** Charges the runs whose command has died, once they have ended too. */
export async function settleAbandoned(ledger: Ledger): Promise<void> {
  if (!ledger.commandLedger().reservations.some(({ owner }) => !isAlive(owner))) return;
  await withCommandLock(ledger, async () => {
    for (const reservation of ledger.commandLedger().reservations) {
      if (!(await isAbandoned(reservation))) continue;
      const run = await chargeLeftBy(reservation);
      await ledger.write(
        COMMAND_RUNS_FILE,
        settled(ledger.commandLedger(), reservation.folder, run),
      );
    }
  });
}
