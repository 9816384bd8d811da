import { randomUUID } from 'node:crypto';
import { trackerIn } from '../../../adapters/project/services.js';
import type { Settings } from '../../../adapters/records/settings.js';
import { TicketInbox } from '../../../adapters/tickets/inbox.js';
import { isOwn, namedTicket, triage, waitingTickets } from '../../../adapters/tickets/triage.js';
import { connectTracker } from '../../../adapters/trackers/index.js';
import { configError, usageError, validationError } from '../../../domain/engine/errors.js';
import { count, headline } from '../../../domain/engine/text.js';
import type { IntakeOptions, Skip } from '../../../domain/tickets/intake.js';
import { inOrder, nameOfKey } from '../../../domain/tickets/reading.js';
import type { Ticket } from '../../../domain/tickets/ticket.js';
import { indent, table } from '../../output/terminal.js';
import type { Outcome, Place } from '../../shared/base.js';
import { listFlag, numberFlag, switchFlag } from '../../shared/flags.js';

export const ticketFlags = {
  once: switchFlag('Take one ticket.', { exclusive: ['limit', 'watch'] }),
  limit: numberFlag('Take at most this many tickets.', { min: 0 }),
  watch: switchFlag('Keep looking for tickets once none is ready.', { char: 'w' }),
  issue: listFlag('KEY', 'Take this ticket alone, whatever its labels.', { exclusive: ['watch'] }),
  'dry-run': switchFlag('List the tickets that would be taken, and change nothing.'),
};

export interface TicketFlags {
  once: boolean;
  limit?: number;
  watch: boolean;
  issue?: string[];
  'dry-run': boolean;
}

const NO_TRACKER = 'No tracker is set up. Run liza init --tracker KIND.';

export function keyOf(typed: string): string {
  const key = typed.trim().replace(/^#/, '');
  if (/^\w[\w-]{0,99}$/.test(key)) return key;
  throw usageError(`${JSON.stringify(typed)} is no ticket's key. Give one such as 12 or ENG-12.`);
}

/** A run that is given a task of its own takes no ticket. */
export function intakeOptionsOf(
  flags: TicketFlags,
  settings: Settings,
  hasTask: boolean,
): IntakeOptions | undefined {
  const { once, limit, watch, issue } = flags;
  const isAsked = once || watch || flags['dry-run'] || (limit ?? issue) !== undefined;
  if (isAsked && hasTask) throw usageError('Give a task, or flags for tickets, and not both.');
  if (settings.config.tracker)
    return {
      id: randomUUID(),
      watch,
      limit: hasTask ? 0 : once ? 1 : limit,
      keys: issue?.map(keyOf),
    };
  if (isAsked) throw configError(`That flag is for tickets. ${NO_TRACKER}`);
  return undefined;
}

export async function inboxAt({ ledger }: Place, settings: Settings): Promise<TicketInbox> {
  const config = trackerIn(settings);
  if (config) return new TicketInbox(ledger, settings, config, await connectTracker(config));
  throw configError(NO_TRACKER);
}

/** A missing token or a mistyped key is told before anything starts. */
export async function vetIntake(
  place: Place,
  settings: Settings,
  options: IntakeOptions,
): Promise<void> {
  if (options.limit === 0) return;
  const inbox = await inboxAt(place, settings);
  const { kind, scope, labels } = inbox.config;
  for (const key of options.keys ?? []) {
    const ticket = await namedTicket(inbox, key);
    if (!isOwn(inbox, ticket)) {
      const message = `Ticket ${nameOfKey(key)} is for another repository. Run this in the folder whose config lists them.`;
      throw validationError(message);
    }
    if (ticket.stage === 'done')
      throw validationError(`Ticket ${nameOfKey(key)} is closed. Open it again first.`);
  }
  const which = options.keys?.map(nameOfKey).join(', ') ?? `those labelled ${labels.join(' and ')}`;
  place.say(`Tickets: ${which}, from ${[kind, scope].filter(Boolean).join(' ')}`);
}

interface Prospect extends Pick<Ticket, 'key' | 'title' | 'url' | 'priority'> {
  action: Skip['why'] | 'take' | 'later';
  reason?: string;
  repo?: string;
}

/** What would become of the tickets that wait at these inboxes, in the order of their turns. */
export async function forecast(
  inboxes: TicketInbox[],
  options: IntakeOptions,
): Promise<Prospect[]> {
  const queues = new Map<Ticket, { inbox: TicketInbox; waiting: Ticket[] }>();
  for (const inbox of inboxes) {
    const waiting = await waitingTickets(inbox, options);
    for (const ticket of waiting) queues.set(ticket, { inbox, waiting });
  }
  const tickets: Prospect[] = [];
  let room = options.limit ?? Infinity;
  for (const ticket of options.keys ? queues.keys() : inOrder([...queues.keys()])) {
    const { key, title, url, priority } = ticket;
    const { inbox, waiting = [] } = queues.get(ticket) ?? {};
    const verdict =
      inbox && room > 0 ? await triage(inbox, ticket, waiting, Boolean(options.keys)) : undefined;
    const skip = verdict && 'why' in verdict ? verdict : undefined;
    if (verdict && !skip) room -= 1;
    const action = skip?.why ?? (verdict ? 'take' : 'later');
    const repo = inbox?.settings.repo;
    tickets.push({ key, title, url, priority, action, reason: skip?.reason, repo });
  }
  return tickets;
}

export async function dryRun(inboxes: TicketInbox[], options: IntakeOptions): Promise<Outcome> {
  const tickets = await forecast(inboxes, options);
  const rows = tickets.map(({ key, title, action, repo, reason = '' }) => [
    nameOfKey(key),
    ...(repo ? [repo] : []),
    action,
    headline(title, 60),
    reason,
  ]);
  const taken = tickets.filter(({ action }) => action === 'take').length;
  const labels = inboxes[0]?.config.labels.join(' and ');
  const head =
    tickets.length || !labels
      ? `Liza would take ${taken} of ${count(tickets.length, 'ticket')}. Nothing was changed.`
      : `No ticket is ready. Label one ${labels}, with a description and a checklist of acceptance criteria.`;
  return {
    result: { tickets },
    text: [head, indent(table(rows))].join('\n').trim(),
    isAnswer: true,
  };
}
