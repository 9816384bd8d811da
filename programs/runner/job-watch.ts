import { existsSync, statSync } from 'node:fs';
import type { MailboxServer } from './mailbox-server.js';
import { isAlive } from '../../adapters/system/process-identity.js';
import { Alarm } from '../../adapters/jobs/alarm.js';
import { isLaunchOf, pathOf } from '../../adapters/jobs/job-record.js';
import type { JobEnding, JobSpec, LaunchRecord, Runaway } from '../../adapters/jobs/job-record.js';
import { latestChange } from '../../adapters/jobs/life-signs.js';
import { TICK_MS, type JobProgress } from '../../adapters/jobs/progress.js';
import type { DiskWatch } from './runaway-disk.js';
import { watchMemory } from './runaway-memory.js';
import { flood, MOST_OUTPUT_BYTES } from './runaway-output.js';
import { isRetrying, RETRY_PATIENCE_MS } from './silent-retry.js';
import { SpendWatch } from './spending.js';
import { recordedEnding } from '../../adapters/jobs/wrapper.js';

// So that a flood of requests cannot hold up a stop.
const REQUESTS_PER_TICK = 50;
// Without /proc, looking at a process means starting `ps`.
const LOOK_EVERY_MS = process.platform === 'linux' ? 0 : 3000;
const WEIGH_EVERY_MS = Math.max(500, LOOK_EVERY_MS);

interface Job {
  folder: string;
  spec: JobSpec;
  launch: LaunchRecord;
  progress: JobProgress;
  disks: DiskWatch;
  mailboxServer?: MailboxServer;
}

export const isToldToStop = (folder: string, spec: JobSpec): boolean =>
  existsSync(spec.stopFile) || existsSync(pathOf(folder, 'end'));

/** Serves a started job until it ends or must be ended. */
export class JobWatch {
  private readonly alarm = new Alarm();
  private wasSeenAlive = false;
  private nextLook = 0;
  private scan: 'none' | 'running' | 'found-nothing' = 'none';
  private nextWeighing = WEIGH_EVERY_MS;
  private diskLook?: Promise<void>;
  private filling?: Runaway;

  private readonly spending: SpendWatch;
  private readonly weigh: () => Runaway | undefined;

  constructor(private readonly job: Job) {
    this.spending = new SpendWatch(job.folder, job.spec.budget);
    this.weigh = watchMemory(job.launch, job.spec.memoryBytes);
  }

  async waitForEnding(): Promise<{ ending: JobEnding; wasSeenAlive: boolean }> {
    const { folder, launch, progress, mailboxServer } = this.job;
    this.alarm.watch(pathOf(folder, 'state'));
    if (mailboxServer) this.alarm.watch(pathOf(folder, 'mailbox'));
    let ending: JobEnding | undefined;
    while (isLaunchOf(folder, launch)) {
      progress.tick(mailboxServer?.isClosed ?? false);
      await this.serve();
      ending = progress.clocks.ending ??=
        (await this.ownEnding()) ??
        this.runaway() ??
        this.imposedEnding() ??
        (await this.spentEnding());
      progress.save();
      if (ending) break;
      await this.alarm.pause(TICK_MS);
    }
    this.alarm.close();
    return { ending: ending ?? { type: 'stopped' }, wasSeenAlive: this.wasSeenAlive };
  }

  private outputBytes(): number {
    const sizeOf = (stream: 'stdout' | 'stderr'): number =>
      statSync(pathOf(this.job.folder, stream), { throwIfNoEntry: false })?.size ?? 0;
    return sizeOf('stdout') + sizeOf('stderr');
  }

  private async serve(): Promise<void> {
    const { progress, mailboxServer } = this.job;
    try {
      const bytes = this.outputBytes();
      if (bytes !== progress.clocks.outputBytes) progress.noteLife();
      progress.clocks.outputBytes = bytes;
      if (await mailboxServer?.answerWaiting(REQUESTS_PER_TICK)) progress.noteLife();
    } catch {
      // Most likely a full disk. Requests stay for the next tick, and the limits must still hold.
    }
  }

  private async ownEnding(): Promise<JobEnding | undefined> {
    const { folder } = this.job;
    // Looked at first: a wrapper that is gone has written all that it will.
    const isGone = this.isGone();
    const ending = recordedEnding(folder) ?? (isGone ? { type: 'killed' as const } : undefined);
    if (!ending) return undefined;
    // `endJob` ends the tree itself when no runner does.
    if (existsSync(pathOf(folder, 'end'))) return { type: 'stopped' };
    if (ending.type === 'exited' && ending.code === 0) return ending;
    // One that filled a disk between two looks has failed for that reason.
    await this.diskLook;
    await this.lookAtDisks({ hasFailed: true });
    return this.filling ?? ending;
  }

  private async lookAtDisks({ hasFailed = false } = {}): Promise<void> {
    const { disks, launch } = this.job;
    const outputBytes = this.outputBytes();
    this.filling ??= await disks.look({ started: launch.started, outputBytes, hasFailed });
    if (this.filling) this.alarm.ring();
  }

  private runaway(): Runaway | undefined {
    const { outputBytes, usedMs } = this.job.progress.clocks;
    if (outputBytes > MOST_OUTPUT_BYTES) return flood(outputBytes);
    if (this.filling) return this.filling;
    // In the background, like the scan for life.
    this.diskLook ??= this.lookAtDisks().finally(() => (this.diskLook = undefined));
    if (usedMs < this.nextWeighing) return undefined;
    this.nextWeighing = usedMs + WEIGH_EVERY_MS;
    return this.weigh();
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
    const { folder, spec, progress, mailboxServer } = this.job;
    if (isToldToStop(folder, spec)) return { type: 'stopped' };
    if (progress.clocks.usedMs >= spec.deadlineMs) return { type: 'deadline' };
    if (spec.mailbox && mailboxServer?.isClosed) {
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
