import { setbackOf } from '../../adapters/http/setback.js';
import { trackerIn } from '../../adapters/project/services.js';
import { storedSettings } from '../../adapters/records/settings.js';
import { noteEvent } from '../../adapters/store/events.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { redacted } from '../../adapters/store/texts.js';
import { TicketInbox } from '../../adapters/tickets/inbox.js';
import { connectTracker } from '../../adapters/trackers/index.js';
import { LizaError } from '../../domain/engine/errors.js';
import type { PollerNews } from '../../domain/engine/project/pollers.js';
import type { IntakeState } from '../../domain/tickets/intake.js';
import { Queue } from './queue.js';
import { type Cancel, IntakePass, type IntakeWish } from './turn.js';

export type IntakeReport = Pick<PollerNews, 'isResting' | 'changedBoard'> & { waitMs?: number };

const USUAL_POLL_MS = 60_000;

/** One worker's intake. All that must outlive it is in the ledger. */
export class Intake {
  private readonly queue = new Queue();
  private inbox?: TicketInbox;

  constructor(
    private readonly ledger: LedgerWriter,
    private readonly cancel: Cancel,
  ) {}

  private async openInbox(): Promise<TicketInbox | undefined> {
    const settings = await storedSettings(this.ledger.project);
    const config = settings && trackerIn(settings);
    if (JSON.stringify(settings) !== JSON.stringify(this.inbox?.settings)) this.inbox = undefined;
    if (config)
      this.inbox ??= new TicketInbox(this.ledger, settings, config, await connectTracker(config));
    return this.inbox;
  }

  private async perform(turn: IntakePass): Promise<IntakeReport> {
    const { inbox, state, wish } = turn;
    for (const record of inbox.claimed) await turn.apart(() => turn.keepInStep(record));
    if (turn.hasMoved && state.skipped.some(({ why }) => why === 'blocked')) this.queue.forget();
    const isTaking = (): boolean => wish.mayTake && !state.isDrained;
    const quietMs = isTaking() ? await this.queue.take(turn) : undefined;
    const polls = wish.isOpen && (turn.moving.length > 0 || (isTaking() && wish.options.watch));
    return {
      isResting: quietMs === undefined,
      waitMs: quietMs ?? (polls ? inbox.config.pollMs : undefined),
    };
  }

  /** Answers when to try again. */
  private async noteTrouble(state: IntakeState, fault: LizaError): Promise<number> {
    const { project } = this.ledger;
    const { trouble: last } = state;
    const { waitMs, ...trouble } = setbackOf(
      fault,
      last?.failures,
      this.inbox?.config.pollMs ?? USUAL_POLL_MS,
    );
    const reason = await redacted(project, fault.message);
    state.trouble = { ...trouble, reason };
    if (reason !== last?.reason || trouble.needsPerson !== last.needsPerson) {
      const action = trouble.needsPerson ? 'held_tracker' : 'tracker_waiting';
      await noteEvent(project, { key: `${action}@${Date.now()}`, action, detail: reason });
    }
    return waitMs;
  }

  /** A tracker's failure is a wait with a reason. It never reads as "no tickets". */
  async tend(wish: IntakeWish): Promise<IntakeReport> {
    const { ledger } = this;
    const [stored, run] = [ledger.intake(), wish.options.id];
    const before = JSON.stringify(stored);
    const state = stored.run === run ? stored : { run, seen: 0, skipped: [] };
    let report: IntakeReport = { isResting: true };
    try {
      const inbox = await this.openInbox();
      const turn = inbox && new IntakePass(inbox, ledger, state, wish, this.cancel);
      if (turn) report = await this.perform(turn);
      const refusal = turn?.refusals.at(-1);
      if (refusal) await this.noteTrouble(state, refusal);
      // A turn of a project that has stopped may have made no call at all.
      else if (wish.isOpen || !state.trouble?.needsPerson) state.trouble = undefined;
    } catch (error) {
      if (!(error instanceof LizaError)) throw error;
      const waitMs = await this.noteTrouble(state, error);
      const isResting = Boolean(state.trouble?.needsPerson) || !wish.isOpen;
      const retries =
        wish.isOpen && (!isResting || wish.options.watch || this.inbox?.claimed.length);
      report = { isResting, waitMs: retries ? waitMs : undefined };
    }
    if (JSON.stringify(state) !== before) await ledger.write('intake.json', state);

    // What an earlier try added or ordered may not have been reported.
    const known = new Set(ledger.record()?.tasks.map(({ summary }) => summary.id));
    const claims = (this.inbox?.claimed ?? []).flatMap(({ claim }) => claim ?? []);
    return {
      ...report,
      changedBoard: claims.some(({ stopped, task }) => stopped ?? !known.has(task)),
    };
  }
}
