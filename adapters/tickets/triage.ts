import { notFoundError } from '../../domain/engine/errors.js';
import { listSome } from '../../domain/engine/text.js';
import type { IntakeOptions, Skip } from '../../domain/tickets/intake.js';
import { blockersNamedIn, inOrder, missingFrom, nameOfKey } from '../../domain/tickets/reading.js';
import { routeOf } from '../../domain/tickets/routes.js';
import type { Blocker, Ticket } from '../../domain/tickets/ticket.js';
import { isListed } from '../../domain/tickets/trust.js';
import type { TicketInbox } from './inbox.js';

/** `after` names its blockers in other repositories whose pull requests are open. */
export type Triage = { after: string[] } | (Pick<Skip, 'why' | 'reason'> & { missing?: string[] });

export function isOwn({ settings }: TicketInbox, { title }: Pick<Ticket, 'title'>): boolean {
  const { repos = [] } = settings.config;
  return !repos.length || routeOf(title, repos)?.name === settings.repo;
}

/** Whether this run could take it, as far as labels, state and earlier claims go. */
export function isWaiting(
  inbox: TicketInbox,
  ticket: Ticket,
  { id, keys }: IntakeOptions,
): boolean {
  const { claim } = inbox.records.get(ticket.key) ?? {};
  if (!isOwn(inbox, ticket) || (claim && (!claim.isClosed || (keys && claim.run === id))))
    return false;
  if (keys) return ticket.stage !== 'done';
  return (
    ticket.stage === 'ready' && inbox.config.labels.every((label) => inbox.hasLabel(ticket, label))
  );
}

export async function namedTicket({ tracker, config }: TicketInbox, key: string): Promise<Ticket> {
  const ticket = await tracker.get(key);
  if (ticket) return ticket;
  const place = [config.kind, config.scope].filter(Boolean).join(' ');
  throw notFoundError(`There is no ticket ${key} in ${place}. Check --issue.`);
}

/** The tickets that wait, in the order in which they are taken. It writes nothing. */
export async function waitingTickets(
  inbox: TicketInbox,
  options: IntakeOptions,
): Promise<Ticket[]> {
  const named: Ticket[] = [];
  for (const key of options.keys ?? []) named.push(await namedTicket(inbox, key));
  const tickets = options.keys ? named : inOrder(await inbox.tracker.ready());
  const distinct = new Map(tickets.map((ticket) => [ticket.key, ticket]));
  return [...distinct.values()].filter((ticket) => isWaiting(inbox, ticket, options));
}

async function openBlockers(
  inbox: TicketInbox,
  ticket: Ticket,
  waiting: Ticket[],
): Promise<Blocker[]> {
  const { tracker } = inbox;
  const named = blockersNamedIn(ticket);
  const queued = waiting.filter(({ key }) => named.includes(key));
  if (queued.length) return queued;
  const blockers = ticket.hasBlockers === false ? [] : await tracker.blockers(ticket);
  for (const key of named.filter((one) => !blockers.some((known) => known.key === one))) {
    const blocker = await tracker.get(key);
    if (blocker) blockers.push(blocker);
  }
  return blockers.filter(({ stage }) => stage !== 'done');
}

/** Whether the ticket can be taken now. `waiting` saves calls for blockers. It writes nothing. */
export async function triage(
  inbox: TicketInbox,
  ticket: Ticket,
  waiting: Ticket[],
  isNamed: boolean,
): Promise<Triage> {
  const { trustedAuthors, requireCriteria, needsSpecLabel } = inbox.config;
  if (trustedAuthors && !isListed(ticket.author, trustedAuthors)) {
    const reason = `Its author, ${ticket.author[0] ?? 'unknown'}, is not in tracker.trusted_authors.`;
    return { why: 'untrusted', reason };
  }
  const missing = missingFrom(ticket, requireCriteria);
  const wasLabelled = inbox.records.get(ticket.key)?.vague?.isLabelled;
  const hasLabel = inbox.hasLabel(ticket, needsSpecLabel);
  if (!isNamed && hasLabel && !missing.length && !inbox.records.get(ticket.key)?.vague)
    return { why: 'vague', reason: `Somebody has labelled it ${needsSpecLabel}.` };
  // Naming a ticket, or taking the label off, is a person's word that it will do.
  if (!isNamed && missing.length && (hasLabel || !wasLabelled))
    return { why: 'vague', reason: `It lacks: ${missing.join(' ')}`, missing };

  const blockers = await openBlockers(inbox, ticket, waiting);
  // No branch can build on another repository's, so waiting for that merge would gain nothing.
  const holding = blockers.filter((one) => one.stage !== 'review' || isOwn(inbox, one));
  if (!holding.length) return { after: blockers.map(({ key }) => key) };
  return {
    why: 'blocked',
    reason: `It waits for ${listSome(holding.map(({ key }) => nameOfKey(key)))}.`,
  };
}
