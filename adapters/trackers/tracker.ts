import type { Block } from '../../domain/tickets/rich-text.js';
import type { TrackerSettings } from '../../domain/tickets/settings.js';
import type { Blocker, TicketStage, Ticket, TicketComment } from '../../domain/tickets/ticket.js';

interface NewTicket {
  title: string;
  body: Block[];
  labels: string[];
  /** A UUID v4, by which `findCreated` knows it. */
  token: string;
}

/** One line of `liza doctor`. */
export interface Diagnosis {
  isFine: boolean;
  /** What was found, and the fix if one is needed. */
  text: string;
}

/**
 * Every method throws a ServiceError when the service fails. Every write is safe to repeat, except
 * `comment` and `create`: after a try that may have got through, their caller looks first.
 */
export interface Tracker {
  /** All the tickets of stage `ready` that have every one of the labels. */
  ready(): Promise<Ticket[]>;
  /**
   * Undefined only if there is no such ticket while the project is still there to be seen. `key` may
   * be of any form, since it can come from a ticket's text.
   */
  get(key: string): Promise<Ticket | undefined>;
  /** Those that the service links. Ones named in the text are the caller's to find. */
  blockers(ticket: Ticket): Promise<Blocker[]>;
  /** Oldest first, and only what people and Liza wrote. */
  comments(ticket: Ticket): Promise<TicketComment[]>;
  /**
   * Changes only what must change, going by `ticket`, and answers the ticket as it then is. One that
   * is `done` in any way stays so. Where no state is `review`, and none was named, it stays as it is.
   */
  move(ticket: Ticket, to: Exclude<TicketStage, 'other'>): Promise<Ticket>;
  /** A label that the project lacks is made. No other label changes, even one added since `ticket` was read. */
  label(ticket: Ticket, change: { add?: string; remove?: string }): Promise<Ticket>;
  /** Answers the comment's id. */
  comment(ticket: Ticket, body: Block[]): Promise<string>;
  /** Answers false if somebody has deleted the comment. */
  editComment(ticket: Ticket, id: string, body: Block[]): Promise<boolean>;
  /** For a service that keeps links to pull requests. */
  linkPull?(ticket: Ticket, pull: { url: string; title: string }): Promise<void>;
  /** The new ticket is of stage `ready`. */
  create(ticket: NewTicket): Promise<Ticket>;
  /** It must not rest on a search that lags. `since` is an ISO time before the first try. */
  findCreated(token: string, since: string): Promise<Ticket | undefined>;
  /** Does nothing where the service, or its plan, has no such links. */
  addBlocker(ticket: Ticket, blocker: Ticket): Promise<void>;
  /** Looks at the login, the project, the labels and the states. It writes nothing. */
  diagnose(): Promise<Diagnosis[]>;
}

export interface TrackerAdapter {
  /** The variables that may hold its secrets. No agent or check gets them. */
  secrets: string[];
  /** Makes no call. It throws at once if a credential or a setting is missing. */
  connect(settings: TrackerSettings, env: NodeJS.ProcessEnv): Promise<Tracker>;
}

/** For a service with no field of its own for the token. */
export const markedBody = ({ body, token }: NewTicket): Block[] => [
  ...body,
  { text: `Planned with Liza (${token}).` },
];

export const loggedIn = (user: string, place: string): Diagnosis => ({
  isFine: true,
  text: `${user} can see ${place}`,
});
