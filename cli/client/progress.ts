import { setTimeout as sleep } from 'node:timers/promises';
import { type BoardEvent, EventReader } from '../../adapters/store/events.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { takeUntold } from '../../adapters/store/notices.js';
import { isWorking } from '../../domain/engine/project/project.js';
import { count, headline } from '../../domain/engine/text.js';
import { nameOfEvent } from '../output/events.js';
import { indent } from '../output/terminal.js';
import { Bell } from './bell.js';
import { obstacleOf } from './overview.js';

const LOOK_EVERY_MS = 100;
const MINOR = /^(created|claimed|mended|project_idle|pre_execution_checkpoint|task_output_set)$/;

export function eventLine(event: BoardEvent, isVerbose = false): string {
  const { time, task, action, agent, detail } = event;
  const clock = new Date(time).toTimeString().slice(0, 8);
  const what = `${task ? `${task}: ` : ''}${nameOfEvent(action)}${agent ? ` (${agent})` : ''}`;
  if (isVerbose && detail.includes('\n')) return `${clock} ${what}\n${indent(detail, '    ')}`;
  // A denial ends in a line to copy, and what was learned from the base is said only once.
  const isWhole = isVerbose || /^(sandbox_|known_failures)/.test(action);
  return `${clock} ${what}${detail && ` - ${headline(detail, isWhole ? Infinity : 160)}`}`;
}

/** Prints the board's events as they happen. On a terminal, a last line shows that Liza is alive. */
export class ProgressPrinter {
  private readonly events: EventReader;
  private readonly bell: Bell;
  private readonly began = Date.now();
  private readonly isLive: boolean;
  private lastLine = '';
  private obstacle?: string;
  private obstacleLookedAt = 0;
  private readonly pullWaits = new Map<string, string>();

  constructor(
    private readonly ledger: Ledger,
    private readonly say: (line: string) => void,
    private readonly flags: { verbose: boolean; quiet: boolean },
  ) {
    this.events = new EventReader(ledger.project);
    this.bell = new Bell(ledger, process.stderr);
    this.isLive = process.stderr.isTTY && !flags.quiet && process.env.TERM !== 'dumb';
  }

  async skipThePast(): Promise<void> {
    await this.events.next();
  }

  private setLastLine(line: string): void {
    if (!this.isLive || line === this.lastLine) return;
    process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
    this.lastLine = line;
  }

  /** A wait for CI makes no event, and can last half an hour. */
  private newPullWaits(): string[] {
    return (this.ledger.record()?.tasks ?? []).flatMap(({ summary: { id, next } }) => {
      const task = next === 'deliver' ? this.ledger.task(id) : undefined;
      const wait = task && this.ledger.pullWait(task);
      if (!wait || wait.isResting || this.pullWaits.get(id) === wait.reason) return [];
      this.pullWaits.set(id, wait.reason);
      return `Waiting: ${id}: ${wait.reason} → ${wait.next}`;
    });
  }

  private async printNews(): Promise<void> {
    const events = await this.events.next();
    await this.bell.hear(events);
    const lines = events
      .filter(({ action }) => this.flags.verbose || !MINOR.test(action))
      .map((event) => eventLine(event, this.flags.verbose));
    if (!this.flags.quiet) lines.push(...takeUntold(this.ledger.project));
    if (Date.now() - this.obstacleLookedAt > 2000) {
      this.obstacleLookedAt = Date.now();
      const obstacle = await obstacleOf(this.ledger);
      if (obstacle && obstacle.reason !== this.obstacle) {
        lines.push(`Waiting: ${obstacle.reason} → ${obstacle.next}`);
      }
      this.obstacle = obstacle?.reason;
      lines.push(...this.newPullWaits());
    }
    if (lines.length) this.setLastLine('');
    lines.forEach((line) => this.say(line));
  }

  async until(isOver: () => boolean | Promise<boolean>): Promise<void> {
    try {
      while (!(await isOver())) {
        await this.printNews();
        if (this.isLive) {
          const working = this.ledger.record()?.tasks.filter(isWorking).length ?? 0;
          const seconds = Math.round((Date.now() - this.began) / 1000);
          const elapsed = `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
          this.setLastLine(`${count(working, 'task')} at work, ${elapsed}`);
        }
        await sleep(LOOK_EVERY_MS);
      }
      await this.printNews();
    } finally {
      this.setLastLine('');
    }
  }
}
