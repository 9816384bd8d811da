import { randomBytes } from 'node:crypto';
import type { IntakeOptions, TicketRecord } from '../../domain/tickets/intake.js';
import { vagueProgress } from '../../domain/tickets/progress.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { keepComment } from '../../adapters/tickets/comment.js';
import type { Desk } from '../../adapters/tickets/desk.js';
import { taskFor } from '../../adapters/tickets/ticket-task.js';

function recordOf(desk: Desk, ticket: Ticket): TicketRecord {
  const comment = { token: randomBytes(6).toString('hex') };
  const readAt = new Date().toISOString();
  return { source: desk.source, comment, ...desk.records.get(ticket.key), ticket, readAt };
}

export async function askForSpec(desk: Desk, ticket: Ticket, missing: string[]): Promise<void> {
  const { needsSpecLabel: add } = desk.config;
  const record = recordOf(desk, ticket);
  if (record.vague?.isLabelled && String(record.vague.missing) === String(missing)) return;
  record.vague = { missing };
  await desk.save(record);
  const labelled = desk.hasLabel(ticket, add) ? ticket : await desk.tracker.label(ticket, { add });
  await keepComment(desk, record, vagueProgress(missing, add));
  record.vague.isLabelled = true;
  await desk.save(record, labelled);
}

/** The task is written down first, so that a ticket that was claimed is never without one. */
export async function planClaim(
  desk: Desk,
  ticket: Ticket,
  after: string[],
  { id: run }: IntakeOptions,
): Promise<TicketRecord> {
  const planned = await taskFor(desk, ticket, after);
  const record = recordOf(desk, ticket);
  record.claim = { run, task: planned.id, planned, assignees: ticket.assignees };
  record.vague = undefined;
  await desk.save(record);
  return record;
}

/** No agent starts before the tracker shows the ticket as taken. */
export async function completeClaim(
  desk: Desk,
  ledger: LedgerWriter,
  record: TicketRecord,
): Promise<void> {
  const { tracker, config } = desk;
  const { claim } = record;
  if (!claim?.planned) return;
  let ticket = await tracker.move(record.ticket, 'in-progress');
  if (desk.hasLabel(ticket, config.needsSpecLabel))
    ticket = await tracker.label(ticket, { remove: config.needsSpecLabel });
  await ledger.addMissing([claim.planned]);
  Object.assign(claim, { planned: undefined, stage: 'in-progress' });
  await desk.save(record, ticket);
}
