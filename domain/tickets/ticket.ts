/** Where a ticket stands. `ready` is the state that tickets are picked from, and `other` any that Liza has no word for. */
export type TicketStage = 'ready' | 'in-progress' | 'review' | 'done' | 'other';

export interface Ticket {
  /** What people call it and `--issue` takes, such as 12 or ENG-12. */
  key: string;
  /** What the service calls it, where that differs. */
  id: string;
  url: string;
  title: string;
  /** Markdown, whatever the service stores. */
  body: string;
  /** The names by which `trusted_authors` may know its author: login, id or email, never a display name. */
  author: string[];
  assignees: string[];
  labels: string[];
  /** `done` for any finished state: closed, cancelled, archived, a duplicate. */
  stage: TicketStage;
  /** From 1, urgent, to 4, low. Absent if it has none. */
  priority?: number;
  /** An ISO time. */
  created: string;
  /** Set where the service has said so already, to save a call. */
  hasBlockers?: boolean;
  hasComments?: boolean;
}

export type Blocker = Pick<Ticket, 'key' | 'title' | 'stage'>;

export interface TicketComment {
  id: string;
  author: string[];
  body: string;
}
