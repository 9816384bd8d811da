import { randomBytes } from 'node:crypto';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { keepComment } from '../../adapters/tickets/comment.js';
import type { TicketInbox } from '../../adapters/tickets/inbox.js';
import { taskFor } from '../../adapters/tickets/ticket-task.js';
import type { IntakeOptions, TicketRecord } from '../../domain/tickets/intake.js';
import { vagueProgress } from '../../domain/tickets/progress.js';
import type { Ticket } from '../../domain/tickets/ticket.js';

function recordOf(inbox: TicketInbox, ticket: Ticket): TicketRecord {
  const comment = { token: randomBytes(6).toString('hex') };
  const readAt = new Date().toISOString();
  return { source: inbox.source, comment, ...inbox.records.get(ticket.key), ticket, readAt };
}

export async function askForSpec(
  inbox: TicketInbox,
  ticket: Ticket,
  missing: string[],
): Promise<void> {
  const { needsSpecLabel: add } = inbox.config;
  const record = recordOf(inbox, ticket);
  if (record.vague?.isLabelled && String(record.vague.missing) === String(missing)) return;
  record.vague = { missing };
  await inbox.save(record);
  const labelled = inbox.hasLabel(ticket, add)
    ? ticket
    : await inbox.tracker.label(ticket, { add });
  await keepComment(inbox, record, vagueProgress(missing, add));
  record.vague.isLabelled = true;
  await inbox.save(record, labelled);
}

/** The task is written down first, so that a ticket that was claimed is never without one. */
export async function planClaim(
  inbox: TicketInbox,
  ticket: Ticket,
  after: string[],
  { id: run }: IntakeOptions,
): Promise<TicketRecord> {
  const planned = await taskFor(inbox, ticket, after);
  const record = recordOf(inbox, ticket);
  record.claim = { run, task: planned.id, planned, assignees: ticket.assignees };
  record.vague = undefined;
  await inbox.save(record);
  return record;
}

/** No agent starts before the tracker shows the ticket as taken. */
export async function completeClaim(
  inbox: TicketInbox,
  ledger: LedgerWriter,
  record: TicketRecord,
): Promise<void> {
  const { tracker, config } = inbox;
  const { claim } = record;
  if (!claim?.planned) return;
  let ticket = await tracker.move(record.ticket, 'in-progress');
  if (inbox.hasLabel(ticket, config.needsSpecLabel))
    ticket = await tracker.label(ticket, { remove: config.needsSpecLabel });
  await ledger.addMissing([claim.planned]);
  Object.assign(claim, { planned: undefined, stage: 'in-progress' });
  await inbox.save(record, ticket);
}
