import { isWaiting, triage, type Triage, waitingTickets } from '../../adapters/tickets/triage.js';
import { nextStep } from '../../domain/engine/task/step.js';
import { isTerminal } from '../../domain/engine/task/task.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { askForSpec, completeClaim, planClaim } from './take.js';
import type { IntakePass } from './turn.js';

// A ticket that was listed longer ago is read again before it is claimed.
const FRESH_MS = 5000;

/** The last list of waiting tickets. One list serves for many claims. */
export class Queue {
  private run?: string;
  private listedAt = 0;
  private listed: Ticket[] = [];
  /** Those that have not been taken or skipped since. */
  private rest: Ticket[] = [];

  forget(): void {
    this.run = undefined;
  }

  private async list({ inbox, state, wish: { options } }: IntakePass): Promise<void> {
    const listed = await waitingTickets(inbox, options);
    Object.assign(this, { run: options.id, listedAt: Date.now(), listed, rest: [...listed] });
    state.seen = Math.max(state.seen, listed.length);
    state.skipped = state.skipped.filter(({ key }) => listed.some((one) => one.key === key));
  }

  /** Undefined if it no longer waits. */
  private async judge(
    { inbox, wish: { options } }: IntakePass,
    listed: Ticket,
  ): Promise<[Ticket, Triage] | undefined> {
    const waiting = this.listed.filter(({ key }) => !inbox.records.get(key)?.claim);
    const verdictOn = (ticket: Ticket): Promise<Triage> =>
      triage(inbox, ticket, waiting, Boolean(options.keys));
    const verdict = await verdictOn(listed);
    // A search may still show a ticket as it was before Liza's own last write.
    const isKnown = inbox.records.has(listed.key);
    if ('why' in verdict || (!isKnown && Date.now() - this.listedAt <= FRESH_MS))
      return [listed, verdict];
    const fresh = await inbox.tracker.get(listed.key);
    if (!fresh || !isWaiting(inbox, fresh, options)) return undefined;
    return [fresh, isKnown || fresh.body !== listed.body ? await verdictOn(fresh) : verdict];
  }

  private async consider(turn: IntakePass, listed: Ticket): Promise<void> {
    const { inbox, ledger, state, wish } = turn;
    const [ticket, verdict] = (await this.judge(turn, listed)) ?? [];
    if (!ticket || !verdict) return;
    if ('why' in verdict) {
      if (verdict.missing) await askForSpec(inbox, ticket, verdict.missing);
      return turn.skip(ticket, verdict);
    }
    const record = await planClaim(inbox, ticket, verdict.after, wish.options);
    const refusal = await turn.apart(() => completeClaim(inbox, ledger, record));
    if (refusal) {
      await inbox.save(Object.assign(record, { claim: undefined }));
      throw refusal;
    }
    state.skipped = state.skipped.filter(({ key }) => key !== ticket.key);
    turn.coolDown();
    await turn.apart(() => turn.keepInStep(record));
  }

  /** Takes tickets while there is room. Answers how long a cool-down keeps the next one waiting. */
  async take(turn: IntakePass): Promise<number | undefined> {
    const { inbox, state, wish } = turn;
    const { id, limit = Infinity, watch } = wish.options;
    const taken = (): number =>
      [...inbox.records.values()].filter(({ claim }) => claim?.run === id).length;
    let isFresh = false;
    while (taken() < limit) {
      const { moving } = turn;
      const inSlots = moving.filter((task) => !isTerminal(task) && nextStep(task) !== 'deliver');
      if (inSlots.length >= wish.slots) return undefined;
      // A task at work may yet free a ticket that waits for it.
      const isLast = !watch && !moving.some(turn.isAtWork);
      const isOld = this.run !== id || Date.now() - this.listedAt >= inbox.config.pollMs;
      if (!isFresh && (isOld || (isLast && !this.rest.length))) {
        await this.list(turn);
        isFresh = true;
      }
      const [ticket] = this.rest;
      if (!ticket) return void (state.isDrained = isLast);
      const quietMs = Date.parse(state.quietUntil ?? '') - Date.now();
      if (quietMs > 0) return quietMs;
      const refusal = await turn.apart(() => this.consider(turn, ticket));
      this.rest.shift();
      if (refusal) await turn.skip(ticket, { why: 'failed', reason: refusal.message });
      // Without the right to claim one, there is none to claim the next.
      if (refusal?.fault === 'login') return undefined;
    }
    return void (state.isDrained = true);
  }
}
