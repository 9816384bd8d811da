import type { NewTask } from '../engine/task/task.js';
import type { TicketStage, Ticket } from './ticket.js';

/** Which tickets one `liza run` takes. */
export interface IntakeOptions {
  /** Tells this run from the last. */
  id: string;
  /** Whether it goes on looking once none is ready. */
  watch?: boolean;
  limit?: number;
  /** These alone, whatever their labels and state. */
  keys?: string[];
}

export interface IntakeOrder {
  asked: number;
  options: IntakeOptions;
  /** Whether the project runs, and whether it may also pay for a new task. */
  isOpen: boolean;
  mayTake: boolean;
  slots: number;
  /** Of the tasks under way. Only their changing matters. */
  stages: string[];
}

/** Why a ticket that has the label was not taken. */
export interface Skip {
  key: string;
  title: string;
  why: 'untrusted' | 'vague' | 'blocked' | 'failed';
  reason: string;
}

/** What the ledger keeps of the intake. */
export interface IntakeState {
  run?: string;
  /** How many tickets were ready at the last look. */
  seen: number;
  /** This run takes no more. */
  isDrained?: boolean;
  /** The end of the cool-down. */
  quietUntil?: string;
  skipped: Skip[];
  trouble?: { reason: string; failures: number; needsPerson: boolean };
}

/** What Liza has done about one ticket. Each outward write is noted here before or after it is made. */
export interface TicketRecord {
  /** The tracker that it is from. */
  source: string;
  /** As it was last read or written, without its body. */
  ticket: Ticket;
  readAt: string;
  comment: { token: string; tried?: boolean; id?: string; hash?: string };
  /** What it lacks, while it bears the needs-spec label. */
  vague?: { missing: string[]; isLabelled?: boolean };
  claim?: {
    run: string;
    task: string;
    /** Present until the task is on the board. */
    planned?: NewTask;
    assignees: string[];
    /** The last stage that Liza put it in. */
    stage?: TicketStage;
    /** What happened to the ticket, if that ended its task. */
    stopped?: string;
    isGone?: boolean;
    /** Its task has ended, and the ticket has been told. */
    isClosed?: boolean;
  };
}
