import type { TicketRecord } from '../../domain/tickets/intake.js';
import type { TrackerSettings } from '../../domain/tickets/settings.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import type { Settings } from '../records/settings.js';
import type { Ledger } from '../store/ledger.js';
import { sha256 } from '../store/texts.js';
import type { Tracker } from '../trackers/tracker.js';

const sourceOf = ({ kind, url, scope, project }: TrackerSettings): string =>
  [kind, url, scope, project].join(' ');

/** A tracker, and what Liza has done about each of its tickets. */
export class TicketInbox {
  readonly records: Map<string, TicketRecord>;
  readonly source: string;

  constructor(
    readonly ledger: Ledger,
    readonly settings: Settings,
    readonly config: TrackerSettings,
    readonly tracker: Tracker,
  ) {
    this.source = sourceOf(config);
    const own = ledger.tickets().filter(({ source }) => source === this.source);
    this.records = new Map(own.map((record) => [record.ticket.key, record]));
  }

  /** Keeps the record, with `ticket` as its latest reading if one is given. */
  async save(record: TicketRecord, ticket = record.ticket): Promise<void> {
    record.ticket = { ...ticket, body: '' };
    this.records.set(ticket.key, record);
    const name = sha256(`${this.source} ${ticket.key}`).slice(0, 24);
    await this.ledger.write(`tickets/${name}.json`, record);
  }

  /** Those whose tasks are unfinished, or whose tickets have yet to hear of the end. */
  get claimed(): TicketRecord[] {
    return [...this.records.values()].filter(({ claim }) => claim && !claim.isClosed);
  }

  hasLabel({ labels }: Ticket, label: string): boolean {
    return labels.some((one) => one.toLowerCase() === label.toLowerCase());
  }
}
