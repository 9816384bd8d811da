import { connectForge } from '../../adapters/forges/index.js';
import { pullTitleOf } from '../../adapters/pulls/body.js';
import { forgeIn } from '../../adapters/pulls/dealing.js';
import { keepComment } from '../../adapters/tickets/comment.js';
import type { TicketInbox } from '../../adapters/tickets/inbox.js';
import { isFinished, isTerminal, type Task } from '../../domain/engine/task/task.js';
import type { TicketRecord } from '../../domain/tickets/intake.js';
import { progressOf, stageFor } from '../../domain/tickets/progress.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { isListed } from '../../domain/tickets/trust.js';

type Claim = NonNullable<TicketRecord['claim']>;

// A task that is not at work spends nothing meanwhile.
const SLOWER_AT_REST = 10;

async function whyStopped(
  inbox: TicketInbox,
  claim: Claim,
  task: Task,
  ticket?: Ticket,
): Promise<string | undefined> {
  if (!ticket) return 'Its ticket was deleted.';
  const newcomers = ticket.assignees.filter((name) => !isListed([name], claim.assignees));
  const isTakenOver =
    newcomers.length && !ticket.assignees.some((name) => isListed([name], claim.assignees));
  // Once there is a pull request, people assign the ticket in order to review it.
  if (ticket.stage !== 'done')
    return isTakenOver && !task.pull
      ? `Its ticket was assigned to ${newcomers.join(', ')}.`
      : undefined;
  // A merge closes the ticket too, and that may be seen here first.
  const forge = await connectForge(forgeIn(inbox.settings));
  const { branch = '', base = '' } = task.delivery ?? {};
  const pull = await (task.pull ? forge.get(task.pull.number) : forge.find(branch, base));
  return pull?.state === 'merged' ? undefined : 'Its ticket was closed.';
}

/** Reads the ticket again if that is due, and notes why its task must stop, if it must. */
export async function watchTicket(
  inbox: TicketInbox,
  record: TicketRecord,
  claim: Claim,
  task: Task,
  isAtWork: boolean,
): Promise<void> {
  const every = inbox.config.pollMs * (isAtWork ? 1 : SLOWER_AT_REST);
  if (claim.stopped || isTerminal(task) || Date.now() - Date.parse(record.readAt) < every) return;
  const ticket = await inbox.tracker.get(record.ticket.key);
  claim.stopped = await whyStopped(inbox, claim, task, ticket);
  claim.isGone = !ticket || undefined;
  record.readAt = new Date().toISOString();
  await inbox.save(record, ticket);
}

async function moveTicket(
  inbox: TicketInbox,
  record: TicketRecord,
  claim: Claim,
  task?: Task,
): Promise<void> {
  const { tracker, config } = inbox;
  const wanted = stageFor(task);
  // A person may have moved it since, and is not overruled.
  if (claim.stage === wanted) return;
  if (wanted === 'ready') record.ticket = (await tracker.get(record.ticket.key)) ?? record.ticket;
  const stage = record.ticket.stage === 'done' ? 'done' : wanted;
  const remove = wanted === 'ready' ? config.labels[0] : config.removeLabel;
  // First, so that a ticket which goes back to the queue's state is never seen as ready again.
  if (wanted !== 'in-progress' && remove && inbox.hasLabel(record.ticket, remove))
    await inbox.save(record, await tracker.label(record.ticket, { remove }));
  if (wanted === 'review' && task?.pull)
    await tracker.linkPull?.(record.ticket, { url: task.pull.url, title: pullTitleOf(task) });
  const isAnothers = wanted === 'ready' && claim.stopped && stage !== 'done';
  const moved = isAnothers ? record.ticket : await tracker.move(record.ticket, stage);
  claim.stage = wanted;
  await inbox.save(record, moved);
}

/** Makes the ticket's state, labels and comment say where its task stands. */
export async function tellTicket(
  inbox: TicketInbox,
  record: TicketRecord,
  claim: Claim,
  task?: Task,
): Promise<void> {
  // Where its work is kept is known a moment later.
  if (task && isTerminal(task) && !isFinished(task)) return;
  if (!claim.isGone) {
    await moveTicket(inbox, record, claim, task);
    await keepComment(inbox, record, progressOf(record, task, task && inbox.ledger.pullWait(task)));
  }
  if (task && !isFinished(task)) return;
  claim.isClosed = true;
  await inbox.save(record);
}
