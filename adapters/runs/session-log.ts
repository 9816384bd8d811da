import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { NO_USAGE, sumUsage, type Usage } from '../../domain/engine/budget/usage.js';
import { readBytes } from '../system/file-parts.js';
import { EventFollower } from '../providers/event-file.js';
import type { LogEntry, SessionLogFormat, Tokens } from '../providers/provider.js';
import { costSince } from './usage-tally.js';

const LONGEST_PAUSE_MS = 5000;
/** A file's first line says within this many bytes whose it is. */
const OPENING_BYTES = 4096;
/** File times are coarser than the clock. */
const SLACK_MS = 2000;

/** Which answers to count. */
export interface LogScope {
  folder: string;
  /** An ISO time. The earlier answers of a resumed conversation are in the same file. */
  since: string;
  /** This conversation, and those of its subagents. */
  sessionId?: string;
  /** Also every other that is held in this folder. */
  cwd?: string;
}

const sumOf = (answers: Map<string, Tokens>): Usage =>
  sumUsage([...answers.values()].map((tokens) => ({ ...NO_USAGE, ...tokens })));

/** One file of the log. An answer can be noted several times, and the last note holds. */
class LogFile {
  readonly earlier = new Map<string, Tokens>();
  readonly answers = new Map<string, Tokens>();
  model?: string;
  earlierUsd?: number;
  totalUsd?: number;
  /** Whether an answer has come since the CLI last noted its cost. */
  isCostDue = false;
  private readonly follower: EventFollower<LogEntry>;

  constructor(
    path: string,
    format: SessionLogFormat,
    private readonly since: number,
  ) {
    this.follower = new EventFollower(path, format);
  }

  readOn(final: boolean): Promise<boolean> {
    return this.follower.readOn((entry) => this.take(entry), final);
  }

  private take(entry: LogEntry): void {
    if (entry.type === 'cost') {
      this[this.answers.size ? 'totalUsd' : 'earlierUsd'] = entry.totalUsd;
      this.isCostDue = false;
    } else if (Date.parse(entry.time) >= this.since) {
      this.answers.set(entry.id, entry.tokens);
      this.model = entry.model ?? this.model;
      this.isCostDue ||= !entry.isInParentsCost;
    } else if (Date.parse(entry.time) < this.since) {
      this.earlier.set(entry.id, entry.tokens);
    }
  }
}

/** Counts answers from the files in which a CLI keeps its conversations. */
export class SessionLog {
  private readonly files = new Map<string, LogFile>();
  private own?: LogFile;
  private pauseMs = 100;
  private nextSearch = 0;

  constructor(
    private readonly format: SessionLogFormat,
    private readonly scope: LogScope,
  ) {}

  /** Says whether there was news. */
  async readOn(final: boolean): Promise<boolean> {
    // The files are the CLI's own. Without them, a run is known by its total or its reservation.
    if (final || performance.now() >= this.nextSearch) await this.search().catch(() => undefined);
    const reads = [...this.files.values()].map((file) => file.readOn(final).catch(() => false));
    return (await Promise.all(reads)).includes(true);
  }

  /** Undefined if no answer was found. The cost is known once the CLI has noted it for them all. */
  seen(): { usage: Usage; model?: string } | undefined {
    const files = [...this.files.values()].filter(({ answers }) => answers.size);
    if (!files.length) return undefined;
    const costs = files.flatMap(({ totalUsd, earlierUsd = 0 }) =>
      totalUsd === undefined ? [] : costSince(totalUsd, earlierUsd),
    );
    const isPriced = costs.length > 0 && !files.some(({ isCostDue }) => isCostDue);
    const usage = {
      ...sumOf(new Map(files.flatMap(({ answers }) => [...answers]))),
      costUsd: isPriced ? costs.reduce((sum, usd) => sum + usd) : 0,
      unpricedRuns: isPriced ? 0 : 1,
    };
    return { usage, model: this.own?.model ?? files[0]?.model };
  }

  /** What the CLI's running totals began from. A person's turns in the conversation are in it. */
  earlier(): Partial<Usage> | undefined {
    if (!this.own?.earlier.size) return undefined;
    const { costUsd, unpricedRuns, ...tokens } = sumOf(this.own.earlier);
    const { earlierUsd } = this.own;
    return earlierUsd === undefined ? tokens : { ...tokens, costUsd: earlierUsd };
  }

  private async search(): Promise<void> {
    // A subagent can begin at any time, but a large folder must not cost a search at every look.
    this.pauseMs = Math.min(2 * this.pauseMs, LONGEST_PAUSE_MS);
    this.nextSearch = performance.now() + this.pauseMs;
    const { folder, sessionId, since } = this.scope;
    for (const name of await readdir(folder, { recursive: true })) {
      const path = join(folder, name);
      if (!name.endsWith('.jsonl') || this.files.has(path)) continue;
      const isOwn = sessionId !== undefined && this.format.isOf(basename(name), sessionId);
      if (!isOwn && !(await this.isInScope(path))) continue;
      const file = new LogFile(path, this.format, Date.parse(since));
      this.files.set(path, file);
      if (isOwn) this.own = file;
    }
  }

  private async isInScope(path: string): Promise<boolean> {
    const { sessionId, cwd, since } = this.scope;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.mtimeMs < Date.parse(since) - SLACK_MS) return false;
    const [opening = ''] = String(await readBytes(path, 0, OPENING_BYTES)).split('\n');
    const isSubagents = sessionId !== undefined && `${path}\n${opening}`.includes(sessionId);
    return isSubagents || (cwd !== undefined && this.format.wasHeldIn(opening, cwd));
  }
}
