import { setTimeout as sleep } from 'node:timers/promises';
import { redacted } from '../adapters/store/texts.js';
import { Notifier } from '../adapters/notify/notifier.js';
import type { Project } from '../adapters/project/project.js';
import { fullDisk } from '../adapters/system/disk.js';
import { messageOf } from '../domain/engine/errors.js';
import { currentTrouble } from '../adapters/project/worker-presence.js';
import type { Say } from './server/binary.js';

const LOOK_EVERY_MS = 1000;
// Once they are turned on, what happened since is told all the same.
const LOOK_WHEN_OFF_MS = 5000;
// `liza down` kills a worker after four seconds, of which its activities may take one and a half.
const LAST_CALL_MS = 2000;
const LASTING_COMPLAINT_MS = 15_000;

/** Sends notifications beside the worker's work. Nothing waits for it but the worker's end. */
export class Notifying {
  private readonly notifier: Notifier;
  private readonly closing = new AbortController();
  private readonly cutOff = new AbortController();
  private readonly watching: Promise<void>;
  private complaint?: { since: number; message: string };
  private lastFault = '';

  constructor(
    private readonly project: Project,
    private readonly say: Say,
  ) {
    this.notifier = new Notifier(project, say);
    this.watching = this.watch();
  }

  get isBusy(): boolean {
    return this.notifier.isBusy;
  }

  /** What the worker's upkeep has just failed at, or nothing once it goes well. */
  complain(message?: string): void {
    this.complaint = message ? { since: this.complaint?.since ?? Date.now(), message } : undefined;
  }

  /** What a channel does not take in time is left for the next worker. */
  async close(fault?: string): Promise<void> {
    this.closing.abort();
    const deadline = setTimeout(() => this.cutOff.abort(), LAST_CALL_MS);
    await this.watching;
    await this.look(Infinity, fault);
    // The first may only join a try that is under way.
    await this.notifier.deliver(0, this.cutOff.signal);
    await this.notifier.deliver(Infinity, this.cutOff.signal);
    clearTimeout(deadline);
  }

  private async watch(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      await this.look(Date.now());
      void this.notifier.deliver(Date.now(), this.cutOff.signal);
      const pause = this.notifier.isOn ? LOOK_EVERY_MS : LOOK_WHEN_OFF_MS;
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  private async trouble(): Promise<string | undefined> {
    const { project, complaint } = this;
    const full = await fullDisk([project.root, project.home]);
    if (full) return `The disk of ${full} is full.`;
    const hasLasted = complaint && Date.now() - complaint.since > LASTING_COMPLAINT_MS;
    return hasLasted ? complaint.message : currentTrouble(project);
  }

  private async look(now: number, fault?: string): Promise<void> {
    try {
      const trouble = this.notifier.isOn ? (fault ?? (await this.trouble())) : undefined;
      await this.notifier.look(now, trouble && (await redacted(this.project, trouble)));
    } catch (error) {
      const line = `Notifications are held up: ${messageOf(error)}`;
      if (line !== this.lastFault) this.say((this.lastFault = line));
    }
  }
}
