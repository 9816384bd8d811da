import { setTimeout as sleep } from 'node:timers/promises';
import type { JobEnding, JobSpec } from '../../adapters/jobs/job-record.js';
import { TICK_MS } from '../../adapters/jobs/progress.js';
import type * as Metering from '../../adapters/runs/meter.js';
import { loadPart } from '../../adapters/system/bundles.js';
import type { Measure } from '../../domain/engine/budget/spend.js';

/** Holds a job to its budget, whether or not a worker is alive. */
export class SpendWatch {
  private read?: ReturnType<typeof Metering.openMeter>;
  private reading?: Promise<Measure | undefined>;

  constructor(
    private readonly folder: string,
    private readonly budget: NonNullable<JobSpec['budget']> = {},
  ) {}

  async ending(usedMs: number, hasOutput: boolean): Promise<JobEnding | undefined> {
    const { timeMs = Infinity, until, meter } = this.budget;
    if (usedMs >= timeMs) return { type: 'spent', measure: 'timeMs' };
    if (until && Date.now() >= Date.parse(until)) return { type: 'spent' };
    if (!meter || !hasOutput) return undefined;
    // The parsers and prices would double the start of every runner.
    this.read ??= loadPart<typeof Metering>('meter').openMeter(this.folder, meter);
    // A flood takes long to read, and the other limits must hold meanwhile.
    this.reading ??= this.read();
    const measure = await Promise.race([this.reading, sleep(TICK_MS, 'unfinished' as const)]);
    if (measure === 'unfinished') return undefined;
    this.reading = undefined;
    return measure && { type: 'spent', measure };
  }
}
