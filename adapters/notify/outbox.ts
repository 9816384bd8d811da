import type { Notice } from './channel.js';
import { channelsOf, send, type ChannelName, type SendOptions } from './send.js';

const RETRY_AFTER_MS = [2000, 10_000, 60_000, 300_000];
const MOST_WAITING = 20;

export interface Letter {
  channel: ChannelName;
  notice: Notice;
  failures: number;
  notBefore: number;
}

/** Each channel works through its own letters in order, so none waits for another. */
export class Outbox {
  private readonly flights = new Map<ChannelName, Promise<void>>();

  constructor(
    public letters: Letter[],
    private readonly save: () => Promise<void>,
    private readonly say: (line: string) => void,
  ) {}

  /** The caller saves. */
  add(notice: Notice, channels: ChannelName[]): void {
    for (const channel of channels) {
      const waiting = this.letters.filter((letter) => letter.channel === channel);
      // The first may be under way.
      if (waiting[1] && waiting.length >= MOST_WAITING) this.drop(waiting[1], 'Too many wait.');
      this.letters.push({ channel, notice, failures: 0, notBefore: 0 });
    }
  }

  /** Starts what is due at `now`. It resolves when all that is under way has ended. */
  async deliver(options: SendOptions, now: number): Promise<void> {
    const channels = channelsOf(options.settings);
    this.letters = this.letters.filter(({ channel }) => channels.includes(channel));
    for (const channel of channels.filter((name) => !this.flights.has(name))) {
      const flight = this.drain(channel, options, now).finally(() => this.flights.delete(channel));
      this.flights.set(channel, flight);
    }
    await Promise.all(this.flights.values());
  }

  private async drain(channel: ChannelName, options: SendOptions, now: number): Promise<void> {
    while (!options.signal?.aborted) {
      const letter = this.letters.find((one) => one.channel === channel);
      if (!letter || letter.notBefore > now) return;
      const setback = await send(channel, letter.notice, options);
      if (setback && options.signal?.aborted) return;
      const wait = setback?.isLasting ? undefined : RETRY_AFTER_MS[letter.failures];
      if (!setback || wait === undefined) this.drop(letter, setback?.reason);
      else {
        Object.assign(letter, { failures: letter.failures + 1, notBefore: Date.now() + wait });
        this.say(`Notification by ${channel} failed; again in ${wait / 1000} s. ${setback.reason}`);
      }
      await this.save();
      if (this.letters.includes(letter)) return;
    }
  }

  private drop(letter: Letter, reason?: string): void {
    this.letters = this.letters.filter((one) => one !== letter);
    if (reason) this.say(`Notification by ${letter.channel} was given up. ${reason}`);
  }
}
