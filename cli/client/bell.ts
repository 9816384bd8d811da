import type { BoardEvent } from '../../adapters/store/events.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { hasRunEnded, isCall, owesEnding } from '../../adapters/notify/calls.js';
import { needOf } from '../../adapters/notify/compose.js';
import { storedSettings } from '../../adapters/records/settings.js';

const BURST_MS = 2000;

/** Rings a terminal for what the worker would send a notification of, from now on. */
export class Bell {
  private readonly since = new Date().toISOString();
  private owesEnding = false;
  private rangAt = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly terminal: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>,
  ) {}

  /** Call it with no events too: a run's end has none of its own. */
  async hear(events: BoardEvent[]): Promise<void> {
    const { ledger, terminal } = this;
    if (!terminal.isTTY) return;
    const news = events.filter(({ time }) => time >= this.since);
    this.owesEnding = owesEnding(this.owesEnding, news);
    const hasEnded = this.owesEnding && hasRunEnded(ledger.record());
    if (hasEnded) this.owesEnding = false;
    if (!hasEnded && !news.some((event) => isCall(event) && needOf(ledger, event))) return;
    if (Date.now() - this.rangAt < BURST_MS) return;
    this.rangAt = Date.now();
    if ((await storedSettings(ledger.project))?.config.notify.bell !== false)
      terminal.write('\x07');
  }
}
