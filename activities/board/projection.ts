import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { appendEvents, type BoardEvent } from '../../adapters/store/events.js';
import { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import { Exporter } from './exporter.js';

function newsOf(before: ProjectRecord | undefined, record: ProjectRecord): BoardEvent[] {
  // The workflow's time, so that a second try makes the same events.
  const time = new Date(record.now ?? 0).toISOString();
  // Damage is told by the task that found it.
  const news = record.holds
    .filter(({ kind }) => kind !== 'damage')
    .filter(({ reason }) => !before?.holds.some((old) => old.reason === reason))
    .map(({ kind, reason }) => ({ action: `held_${kind}`, detail: reason }));
  if (before && before.mode !== record.mode) {
    news.push({ action: `project_${record.mode}`, detail: record.modeReason ?? '' });
  }
  return news.map((event) => ({ ...event, time, key: `${event.action}@${time}` }));
}

// What changes during this pause after a write shares the next one.
const GATHER_MS = 150;

/** Writes the project workflow's state to the ledger and to `.liza/`, for readers with no worker. */
export class Projection {
  private readonly inTurn = pLimit(1);
  private readonly exporter: Exporter;
  private waiting?: ProjectRecord;
  private isGathering = false;

  constructor(private readonly ledger: LedgerWriter) {
    this.exporter = new Exporter(ledger);
  }

  /** For a project at work, whose next change or timer makes up for a write that fails. */
  soon(record: ProjectRecord): void {
    this.waiting = record;
    if (!this.isGathering) void this.gather();
  }

  /** Whoever sees this record may read the exports next. */
  now(record: ProjectRecord, rebuild: boolean): Promise<void> {
    this.waiting = undefined;
    return this.write(record, () => this.exporter.tryNow(record, rebuild));
  }

  private async gather(): Promise<void> {
    this.isGathering = true;
    for (let record = this.waiting; record; record = this.waiting) {
      this.waiting = undefined;
      await this.write(record, (it) => this.exporter.soon(it)).catch(() => undefined);
      await sleep(GATHER_MS);
    }
    this.isGathering = false;
  }

  private write(
    record: ProjectRecord,
    exportIt: (record: ProjectRecord) => void | Promise<void>,
  ): Promise<void> {
    const { ledger } = this;
    return this.inTurn(async () => {
      await appendEvents(ledger.project, newsOf(ledger.record(), record));
      await exportIt(record);
      await ledger.saveRecord({ ...record, exportFault: this.exporter.fault });
    });
  }
}
