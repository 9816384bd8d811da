import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../../domain/engine/errors.js';
import type { NotifySettings } from '../../domain/settings.js';
import { EventReader, type BoardEvent } from '../store/events.js';
import { Ledger } from '../store/ledger.js';
import type { Project } from '../project/project.js';
import { settingsFile, storedSettings } from '../records/settings.js';
import { readJson, writeJson } from '../system/files.js';
import { removePath } from '../system/paths.js';
import { hasRunEnded, isCall, owesEnding } from './calls.js';
import { callNotice, endingNotice, isRecordedAfter, needOf, type NoticeNeed } from './compose.js';
import { Outbox, type Letter } from './outbox.js';
import { channelsOf } from './send.js';

const QUIET_MS = 2000;
const LONGEST_BURST_MS = 10_000;
const TROUBLE_IS_OVER_MS = 10 * 60_000;

/** `notify.json`. One write both passes events and posts their letters. */
interface Memory {
  version: 1;
  /** Nothing older is told. */
  since: string;
  /** The last event that was dealt with. */
  last?: Pick<BoardEvent, 'key' | 'time'>;
  /** When the last run ended, and whether there has been work since. */
  run: { since: string; owesEnding: boolean };
  /** The holds that were told and still stand. */
  holds: Pick<BoardEvent, 'action' | 'detail' | 'time'>[];
  troubledAt?: number;
  letters?: Letter[];
}

/** Turns the board's events into notices, each once. Only the project's worker may have one. */
export class Notifier {
  private readonly ledger: Ledger;
  private readonly file: string;
  private readonly began = Date.now();
  private readonly inTurn = pLimit(1);
  private readonly outbox: Outbox;
  private events: EventReader;
  private settings?: NotifySettings;
  private memory?: Memory;
  /** Read, and not yet dealt with. A later worker would read them again. */
  private unread: BoardEvent[] = [];
  private burst?: { began: number; grew: number };
  private isEnding = false;

  constructor(
    private readonly project: Project,
    private readonly say: (line: string) => void,
  ) {
    this.ledger = new Ledger(project);
    this.events = new EventReader(project);
    this.file = join(project.home, 'notify.json');
    this.outbox = new Outbox([], () => this.save(), say);
  }

  get isOn(): boolean {
    return this.memory !== undefined;
  }

  get isBusy(): boolean {
    return this.burst !== undefined || this.outbox.letters.length > 0;
  }

  /** `now` may be Infinity, to wait for no more of a burst. `trouble` keeps the worker from going on. */
  async look(now: number, trouble?: string): Promise<void> {
    const memory = await this.recall();
    if (!memory) return;
    if (trouble) await this.tellTrouble(memory, trouble);
    const news = await this.events.next();
    this.unread = this.unread.concat(news.filter(({ time }) => time >= memory.since));
    const record = this.ledger.record();
    const standing = memory.holds.filter(
      ({ action, time }) =>
        record?.holds.some(({ kind }) => action === `held_${kind}`) ||
        !isRecordedAfter(this.ledger, time),
    );
    const wasLifted = standing.length < memory.holds.length;
    memory.holds = standing;
    if (wasLifted) await this.save();

    const isEnding = owesEnding(memory.run.owesEnding, this.unread) && hasRunEnded(record);
    const hasGrown = news.some(isCall) || (isEnding && (!this.isEnding || news.length > 0));
    this.isEnding = isEnding;
    if (!isEnding && !this.unread.some(isCall)) return void (this.burst = undefined);
    const { began = now, grew = now } = this.burst ?? {};
    this.burst = { began, grew: hasGrown ? now : grew };
    if (now >= Math.min(this.burst.grew + QUIET_MS, began + LONGEST_BURST_MS))
      await this.tell(memory);
  }

  async deliver(now: number, signal?: AbortSignal): Promise<void> {
    const { settings, project } = this;
    if (settings) await this.outbox.deliver({ settings, cwd: project.root, signal }, now);
  }

  private async recall(): Promise<Memory | undefined> {
    this.settings = (await storedSettings(this.project))?.config.notify;
    if (!channelsOf(this.settings).length) {
      [this.memory, this.burst, this.unread, this.outbox.letters] = [undefined, undefined, [], []];
      await removePath(this.file);
      return undefined;
    }
    if (this.memory) return this.memory;
    const stored = await readJson<Memory>(this.file).catch(() => undefined);
    const turnedOn = Math.max(this.began, statSync(settingsFile(this.project)).mtimeMs);
    const since = new Date(turnedOn).toISOString();
    const memory: Memory = stored ?? {
      version: 1,
      since,
      run: { since, owesEnding: false },
      holds: [],
    };
    this.events = new EventReader(this.project);
    const all = await this.events.next();
    const { key, time = '' } = memory.last ?? {};
    const at = all.findIndex((event) => event.key === key);
    const rest = at < 0 ? all.filter((event) => event.time > time) : all.slice(at + 1);
    this.unread = rest.filter((event) => event.time >= memory.since);
    [this.memory, this.outbox.letters] = [memory, memory.letters ?? []];
    if (!stored) await this.save();
    return memory;
  }

  private async tell(memory: Memory): Promise<void> {
    const { ledger, unread, isEnding } = this;
    const holds = [...memory.holds];
    const needs = unread.filter(isCall).flatMap((event): NoticeNeed[] => {
      const { action, detail, time } = event;
      // A hold's event is written again after a crash, and a budget's whenever its figures change.
      const isTold = holds.some(
        (one) => one.action === action && (one.detail === detail || action === 'held_budget'),
      );
      const need = isTold ? undefined : needOf(ledger, event);
      if (need && action.startsWith('held_')) holds.push({ action, detail, time });
      return need ? [need] : [];
    });
    const notice = isEnding
      ? endingNotice(ledger, memory.run.since, needs)
      : needs.length > 0 && callNotice(ledger, needs);
    if (notice) this.outbox.add({ ...notice, id: randomUUID() }, channelsOf(this.settings));
    const last = unread.at(-1);
    if (last) memory.last = { key: last.key, time: last.time };
    memory.holds = holds;
    memory.run = isEnding
      ? { since: new Date().toISOString(), owesEnding: false }
      : { ...memory.run, owesEnding: owesEnding(memory.run.owesEnding, unread) };
    [this.unread, this.burst, this.isEnding] = [[], undefined, false];
    await this.save();
  }

  private async tellTrouble(memory: Memory, reason: string): Promise<void> {
    const age = Date.now() - (memory.troubledAt ?? 0);
    if (age < TROUBLE_IS_OVER_MS / 10) return;
    memory.troubledAt = Date.now();
    if (age > TROUBLE_IS_OVER_MS) {
      const need = { about: 'The worker cannot go on', reason, next: 'liza doctor' };
      const notice = { ...callNotice(this.ledger, [need]), id: randomUUID() };
      this.outbox.add(notice, channelsOf(this.settings));
    }
    await this.save();
  }

  /** A full disk must not keep a person from hearing of it. */
  private save(): Promise<void> {
    return this.inTurn(async () => {
      if (this.memory) await writeJson(this.file, { ...this.memory, letters: this.outbox.letters });
    }).catch((error: unknown) => this.say(`What was notified is not saved: ${messageOf(error)}`));
  }
}
