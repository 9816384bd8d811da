import { existsSync, statSync } from 'node:fs';
import type { Clerk } from '../mailbox/clerk.js';
import { isAlive } from '../system/process-identity.js';
import { Alarm } from './alarm.js';
import { pathOf, type JobEnding, type JobSpec, type Launch } from './job-record.js';
import { latestChange } from './life-signs.js';
import { TICK_MS, type Progress } from './progress.js';
import { isRetrying, RETRY_PATIENCE_MS } from './silent-retry.js';
import { SpendWatch } from './spending.js';
import { recordedEnding } from './wrapper.js';

// So that a flood of requests cannot hold up a stop.
const REQUESTS_PER_TICK = 50;
// Without /proc, looking at a process means starting `ps`.
const LOOK_EVERY_MS = process.platform === 'linux' ? 0 : 3000;

interface Job {
  folder: string;
  spec: JobSpec;
  launch: Launch;
  progress: Progress;
  clerk?: Clerk;
}

export const isToldToStop = (folder: string, spec: JobSpec): boolean =>
  existsSync(spec.stopFile) || existsSync(pathOf(folder, 'end'));

/** Serves a started job until it ends or must be ended. */
export class Supervisor {
  private readonly alarm = new Alarm();
  private wasSeenAlive = false;
  private nextLook = 0;
  private scan: 'none' | 'running' | 'found-nothing' = 'none';

  private readonly spending: SpendWatch;

  constructor(private readonly job: Job) {
    this.spending = new SpendWatch(job.folder, job.spec.budget);
  }

  async waitForEnding(): Promise<{ ending: JobEnding; wasSeenAlive: boolean }> {
    const { folder, progress, clerk } = this.job;
    this.alarm.watch(pathOf(folder, 'state'));
    if (clerk) this.alarm.watch(pathOf(folder, 'mailbox'));
    for (;;) {
      progress.tick(clerk?.isClosed ?? false);
      await this.serve();
      const ending = (progress.clocks.ending ??=
        this.ownEnding() ?? this.imposedEnding() ?? (await this.spentEnding()));
      progress.save();
      if (ending) {
        this.alarm.close();
        return { ending, wasSeenAlive: this.wasSeenAlive };
      }
      await this.alarm.pause(TICK_MS);
    }
  }

  private async serve(): Promise<void> {
    const { folder, progress, clerk } = this.job;
    try {
      const sizeOf = (stream: 'stdout' | 'stderr'): number =>
        statSync(pathOf(folder, stream), { throwIfNoEntry: false })?.size ?? 0;
      const bytes = sizeOf('stdout') + sizeOf('stderr');
      if (bytes !== progress.clocks.outputBytes) progress.noteLife();
      progress.clocks.outputBytes = bytes;
      if (await clerk?.answerWaiting(REQUESTS_PER_TICK)) progress.noteLife();
    } catch {
      // Most likely a full disk. Requests stay for the next tick, and the limits must still hold.
    }
  }

  private ownEnding(): JobEnding | undefined {
    const { folder } = this.job;
    // Looked at first: a wrapper that is gone has written all that it will.
    const isGone = this.isGone();
    const ending = recordedEnding(folder) ?? (isGone ? { type: 'killed' as const } : undefined);
    // `endJob` ends the tree itself when no runner does.
    return ending && existsSync(pathOf(folder, 'end')) ? { type: 'stopped' } : ending;
  }

  private isGone(): boolean {
    const { launch, progress } = this.job;
    if (progress.clocks.usedMs < this.nextLook) return false;
    this.nextLook = progress.clocks.usedMs + LOOK_EVERY_MS;
    const lives = isAlive(launch.wrapper) || isAlive(launch.command);
    this.wasSeenAlive ||= lives;
    return !lives;
  }

  private imposedEnding(): JobEnding | undefined {
    const { folder, spec, progress, clerk } = this.job;
    const wasDeleted = !existsSync(pathOf(folder, 'spec'));
    if (wasDeleted || isToldToStop(folder, spec)) return { type: 'stopped' };
    if (progress.clocks.usedMs >= spec.deadlineMs) return { type: 'deadline' };
    if (spec.mailbox && clerk?.isClosed) {
      const hasLingered = progress.clocks.closedMs >= spec.mailbox.closingGraceMs;
      return hasLingered ? { type: 'lingered' } : undefined;
    }
    const notice = progress.clocks.quietMs >= RETRY_PATIENCE_MS && spec.retryNotice;
    if (notice && isRetrying(folder, notice)) return { type: 'idle', wasRetrying: true };
    return this.isIdle() ? { type: 'idle' } : undefined;
  }

  private spentEnding(): Promise<JobEnding | undefined> {
    const { usedMs, outputBytes } = this.job.progress.clocks;
    return this.spending.ending(usedMs, outputBytes > 0);
  }

  private isIdle(): boolean {
    const { folder, spec, progress } = this.job;
    if (this.scan === 'running') return false;
    if (progress.clocks.quietMs < (spec.idleMs ?? Infinity)) {
      this.scan = 'none';
      return false;
    }
    if (this.scan === 'found-nothing') return true;
    // In the background: a large tree takes seconds, and a stop must not wait for it.
    this.scan = 'running';
    void latestChange(spec.lifeSigns ?? [], pathOf(folder, 'progress')).then((time) => {
      const isNews = time > progress.clocks.lastLife;
      if (isNews) progress.noteLife(time);
      this.scan = isNews ? 'none' : 'found-nothing';
      this.alarm.ring();
    });
    return false;
  }
}
