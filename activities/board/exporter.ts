import pLimit from 'p-limit';
import { messageOf } from '../../domain/engine/errors.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import { learnFromAnalyzer } from '../../adapters/memory/learning.js';
import { ensureFolder } from '../../adapters/store/folders.js';
import { tellOfMending } from '../../adapters/system/set-aside.js';
import { exportPipeline } from '../../adapters/exports/pipeline.js';
import { LogExport } from '../../adapters/exports/logs.js';
import { StateExport } from '../../adapters/exports/state.js';
import { forgetStubs } from '../../adapters/exports/stubs.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';

const SHORTEST_GAP_MS = 500;
// However large the board grows, writing it takes at most a tenth of the worker's time.
const GAP_PER_WRITE_TIME = 10;

/** Keeps the files in `.liza/` in step with the ledger, without writing them for every change. */
export class Exporter {
  private readonly inTurn = pLimit(1);
  private state: StateExport;
  private readonly logs: LogExport;
  private latest?: ProjectRecord;
  private timer?: NodeJS.Timeout;
  private gapMs = SHORTEST_GAP_MS;
  private lessonsTaken = 0;
  /** Why the last export failed, if it did. */
  fault?: string;

  constructor(private readonly ledger: LedgerWriter) {
    this.state = new StateExport(ledger);
    this.logs = new LogExport(ledger.project);
  }

  soon(record: ProjectRecord): void {
    this.latest = record;
    this.timer ??= setTimeout(() => void this.tryNow(this.latest ?? record), this.gapMs).unref();
  }

  /** The export is only a copy, so its failure holds up no work. The person hears of it once. */
  async tryNow(record: ProjectRecord, rebuild = false): Promise<void> {
    try {
      await this.now(record, rebuild);
      this.fault = undefined;
    } catch (error) {
      const fault = `The board cannot be written to .liza/ (${messageOf(error)}). Mend that, then run liza export.`;
      if (!this.fault) tellOfMending(`${fault} The work goes on.`);
      this.fault = fault;
    }
  }

  private now(record: ProjectRecord, rebuild = false): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inTurn(async () => {
      const began = performance.now();
      if (this.state.missesTasks()) await this.ledger.mend();
      if (rebuild) {
        this.state = new StateExport(this.ledger);
        await forgetStubs(this.ledger.project);
      }
      const folder = await ensureFolder(this.ledger.project, '.liza');
      const open = await this.ledger.exclusively((tasks) => [...tasks.values()]);
      await Promise.all([this.state.write(folder, open, record), this.logs.write(folder, rebuild)]);
      const pipelineState = this.ledger.pipelineState();
      await exportPipeline(folder, pipelineState, record.limits.integrationBranch);
      if (pipelineState.lessons.length > this.lessonsTaken)
        await learnFromAnalyzer(this.ledger.project);
      this.lessonsTaken = pipelineState.lessons.length;
      this.gapMs = Math.max(SHORTEST_GAP_MS, (performance.now() - began) * GAP_PER_WRITE_TIME);
    });
  }
}
