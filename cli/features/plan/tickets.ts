import { setTimeout as sleep } from 'node:timers/promises';
import { ServiceError } from '../../../adapters/http/service-error.js';
import type { TicketInbox } from '../../../adapters/tickets/inbox.js';
import { namedTicket } from '../../../adapters/tickets/triage.js';
import { configError, validationError } from '../../../domain/engine/errors.js';
import { titleOf } from '../../../domain/plans/issues.js';
import { type Issue, type Plan, writeOf } from '../../../domain/plans/plan.js';
import { ticketBody } from '../../../domain/plans/writing.js';
import { nameOfKey, visibleText } from '../../../domain/tickets/reading.js';
import { isListed } from '../../../domain/tickets/trust.js';
import type { Creation } from './session.js';

// The tracker's clock may be behind this machine's.
const CLOCK_SKEW_MS = 3_600_000;
const TRIES = 3;
const PAUSE_MS = 1000;
const LONGEST_WAIT_MS = 120_000;

export async function ticketToSplit(inbox: TicketInbox, key: string): Promise<Plan['parent']> {
  const ticket = await namedTicket(inbox, key);
  const { trustedAuthors } = inbox.config;
  const fault =
    (ticket.stage === 'done' && 'is closed. Open it again first.') ||
    (inbox.claimed.some((record) => record.ticket.key === ticket.key) &&
      'has a task under way. End that first, with liza cancel-task.') ||
    (trustedAuthors &&
      !isListed(ticket.author, trustedAuthors) &&
      `is by ${ticket.author[0] ?? 'somebody'}, who is not in tracker.trusted_authors. Give the goal in your own words.`);
  if (fault) throw validationError(`Ticket ${nameOfKey(key)} ${fault}`);
  return { key: ticket.key, title: visibleText(ticket.title), body: visibleText(ticket.body) };
}

/** Or intake would have the whole done as well as its parts. */
export async function withdrawParent(inbox: TicketInbox, { parent }: Plan): Promise<void> {
  const [remove] = inbox.config.labels;
  const ticket = parent && (await inbox.tracker.get(parent.key));
  if (ticket && remove && inbox.hasLabel(ticket, remove))
    await inbox.tracker.label(ticket, { remove });
}

async function patiently(work: () => Promise<void>, say: Creation['say']): Promise<void> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ServiceError) || ['login', 'refused'].includes(error.fault))
        throw error;
      const waitMs = Math.max(PAUSE_MS, (error.details.retryAt ?? 0) - Date.now());
      if (tries === TRIES || waitMs > LONGEST_WAIT_MS) throw error;
      say(`${error.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`);
      await sleep(waitMs);
    }
  }
}

async function createTicket(inbox: TicketInbox, creation: Creation, issue: Issue): Promise<void> {
  const { tracker, config } = inbox;
  const { plan, save, say } = creation;
  const write = writeOf(plan, issue.id);
  if (!write.ticket) {
    const { token, tried } = write;
    const since = tried && new Date(Date.parse(tried) - CLOCK_SKEW_MS).toISOString();
    const found = since ? await tracker.findCreated(token, since) : undefined;
    write.tried ??= new Date().toISOString();
    await save();
    const [title, body] = [titleOf(issue, plan.repos), ticketBody(plan, issue)];
    const ticket = found ?? (await tracker.create({ title, body, labels: config.labels, token }));
    Object.assign(write, { key: ticket.key, ticket: { ...ticket, body: '' } });
    await save();
    say(`Created ${nameOfKey(ticket.key)}`);
  }
  if (write.isLinked) return;
  for (const { ticket: blocker } of issue.dependsOn.map((id) => writeOf(plan, id)))
    if (write.ticket && blocker) await tracker.addBlocker(write.ticket, blocker);
  write.isLinked = true;
  await save();
}

/** Blockers come first, so each ticket names its own from the moment that intake can see it. */
export async function createTickets(inbox: TicketInbox, creation: Creation): Promise<void> {
  const { plan, say } = creation;
  if ((plan.source ??= inbox.source) !== inbox.source) {
    const was = plan.source.trim();
    throw configError(`This plan's first tickets are in ${was}. Set tracker back.`);
  }
  await patiently(() => withdrawParent(inbox, plan), say);
  for (const issue of plan.issues) await patiently(() => createTicket(inbox, creation, issue), say);

  const { trustedAuthors } = inbox.config;
  const author = Object.values(plan.writes ?? {})[0]?.ticket?.author ?? [];
  if (trustedAuthors && !isListed(author, trustedAuthors))
    say(
      `liza run will skip them until ${author[0] ?? 'their author'} is in tracker.trusted_authors.`,
    );
}
