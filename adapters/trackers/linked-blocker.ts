import type { Blocker, Ticket } from '../../domain/tickets/ticket.js';

const homeOf = ({ url }: Ticket): string =>
  url.replace(/^\w+:\/\/[^/]+\/|(\/-)?\/[a-z_]+\/\d+$/g, '');

/**
 * Where each repository numbers its own issues, a link may lead to another's issue of a number that
 * this one has too. Its labels are not Liza's either, so it blocks until it is closed.
 */
export function linkedBlocker(ticket: Ticket, linked: Ticket): Blocker {
  if (homeOf(linked) === homeOf(ticket)) return linked;
  const { key, title, stage } = linked;
  return { key: `${homeOf(linked)}#${key}`, title, stage: stage === 'done' ? 'done' : 'other' };
}
