import pLimit from 'p-limit';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { SingleFlight } from '../../adapters/system/single-flight.js';
import type { BoardCommand } from '../../domain/pipeline/commands.js';
import type { PipelineActivities } from '../pipeline/pipeline-activities.js';
import { tendPull, type PullLook } from '../pulls/tend-pull.js';
import { Intake, type IntakeReport } from './intake.js';
import type { IntakeWish } from './turn.js';

export interface TicketActivities {
  tendTickets(wish: IntakeWish): Promise<IntakeReport>;
  tendPull(input: { task: string; step: number }): Promise<PullLook>;
}

export function ticketActivities(
  ledger: LedgerWriter,
  pipeline: PipelineActivities,
): TicketActivities {
  const intake = new Intake(ledger, ({ id, sequence }, reason) => {
    const command: BoardCommand = { type: 'cancel-task', id, reason };
    return pipeline.commandBoard({
      command: JSON.stringify(command),
      requestId: `ticket of task ${sequence}`,
    });
  });
  // A workflow that was ended from outside leaves its activity running beside its successor's.
  const inTurn = pLimit(1);
  const looks = new SingleFlight<PullLook>();
  return {
    tendTickets: (wish) => inTurn(() => intake.tend(wish)),
    tendPull: ({ task, step }) =>
      looks.run(`${task} ${step}`, () => tendPull(ledger, ledger.task(task), step)),
  };
}
