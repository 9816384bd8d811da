import { notFoundError } from '../../domain/engine/errors.js';
import { listSome } from '../../domain/engine/text.js';
import type { IntakeOptions, Skip } from '../../domain/tickets/intake.js';
import { blockersNamedIn, inOrder, missingFrom, nameOfKey } from '../../domain/tickets/reading.js';
import { routeOf } from '../../domain/tickets/routes.js';
import type { Blocker, Ticket } from '../../domain/tickets/ticket.js';
import { isListed } from '../../domain/tickets/trust.js';
import type { Desk } from './desk.js';

/** `after` names its blockers in other repositories whose pull requests are open. */
export type Triage = { after: string[] } | (Pick<Skip, 'why' | 'reason'> & { missing?: string[] });

export function isOwn({ settings }: Desk, { title }: Pick<Ticket, 'title'>): boolean {
  const { repos = [] } = settings.config;
  return !repos.length || routeOf(title, repos)?.name === settings.repo;
}

/** Whether this run could take it, as far as labels, state and earlier claims go. */
export function isWaiting(desk: Desk, ticket: Ticket, { id, keys }: IntakeOptions): boolean {
  const { claim } = desk.records.get(ticket.key) ?? {};
  if (!isOwn(desk, ticket) || (claim && (!claim.isClosed || (keys && claim.run === id))))
    return false;
  if (keys) return ticket.stage !== 'done';
  return (
    ticket.stage === 'ready' && desk.config.labels.every((label) => desk.hasLabel(ticket, label))
  );
}

export async function namedTicket({ tracker, config }: Desk, key: string): Promise<Ticket> {
  const ticket = await tracker.get(key);
  if (ticket) return ticket;
  const place = [config.kind, config.scope].filter(Boolean).join(' ');
  throw notFoundError(`There is no ticket ${key} in ${place}. Check --issue.`);
}

/** The tickets that wait, in the order in which they are taken. It writes nothing. */
export async function waitingTickets(desk: Desk, options: IntakeOptions): Promise<Ticket[]> {
  const named: Ticket[] = [];
  for (const key of options.keys ?? []) named.push(await namedTicket(desk, key));
  const tickets = options.keys ? named : inOrder(await desk.tracker.ready());
  const distinct = new Map(tickets.map((ticket) => [ticket.key, ticket]));
  return [...distinct.values()].filter((ticket) => isWaiting(desk, ticket, options));
}

async function openBlockers(desk: Desk, ticket: Ticket, waiting: Ticket[]): Promise<Blocker[]> {
  const { tracker } = desk;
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
  desk: Desk,
  ticket: Ticket,
  waiting: Ticket[],
  isNamed: boolean,
): Promise<Triage> {
  const { trustedAuthors, requireCriteria, needsSpecLabel } = desk.config;
  if (trustedAuthors && !isListed(ticket.author, trustedAuthors)) {
    const reason = `Its author, ${ticket.author[0] ?? 'unknown'}, is not in tracker.trusted_authors.`;
    return { why: 'untrusted', reason };
  }
  const missing = missingFrom(ticket, requireCriteria);
  const wasLabelled = desk.records.get(ticket.key)?.vague?.isLabelled;
  const hasLabel = desk.hasLabel(ticket, needsSpecLabel);
  if (!isNamed && hasLabel && !missing.length && !desk.records.get(ticket.key)?.vague)
    return { why: 'vague', reason: `Somebody has labelled it ${needsSpecLabel}.` };
  // Naming a ticket, or taking the label off, is a person's word that it will do.
  if (!isNamed && missing.length && (hasLabel || !wasLabelled))
    return { why: 'vague', reason: `It lacks: ${missing.join(' ')}`, missing };

  const blockers = await openBlockers(desk, ticket, waiting);
  // No branch can build on another repository's, so waiting for that merge would gain nothing.
  const holding = blockers.filter((one) => one.stage !== 'review' || isOwn(desk, one));
  if (!holding.length) return { after: blockers.map(({ key }) => key) };
  return {
    why: 'blocked',
    reason: `It waits for ${listSome(holding.map(({ key }) => nameOfKey(key)))}.`,
  };
}
