import { ServiceError } from '../../adapters/http/service-error.js';
import { noteEvent } from '../../adapters/store/events.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { redacted, sha256 } from '../../adapters/store/texts.js';
import type { TicketInbox } from '../../adapters/tickets/inbox.js';
import type { LizaError } from '../../domain/engine/errors.js';
import { nextStep } from '../../domain/engine/task/step.js';
import { isTerminal, type Task } from '../../domain/engine/task/task.js';
import type { IntakeOrder, IntakeState, Skip, TicketRecord } from '../../domain/tickets/intake.js';
import { nameOfKey } from '../../domain/tickets/reading.js';
import type { Ticket } from '../../domain/tickets/ticket.js';
import { tellTicket, watchTicket } from './keep-in-step.js';
import { completeClaim } from './take.js';

export type IntakeWish = Omit<IntakeOrder, 'asked' | 'stages'>;
export type Cancel = (task: Task, reason: string) => Promise<unknown>;

const MOST_SKIPS = 500;

/** One round of the intake's work. It changes `state`, which its caller stores. */
export class IntakePass {
  /** Refusals that concern one ticket, and so did not end the turn. */
  readonly refusals: LizaError[] = [];
  /** Whether a ticket has moved on, which may free those that wait for it. */
  hasMoved = false;

  constructor(
    readonly inbox: TicketInbox,
    readonly ledger: LedgerWriter,
    readonly state: IntakeState,
    readonly wish: IntakeWish,
    private readonly cancel: Cancel,
  ) {}

  /** The tasks of claimed tickets that need no person to go on. */
  get moving(): Task[] {
    const tasks = this.inbox.claimed.flatMap(
      ({ claim }) => this.ledger.task(claim?.task ?? '') ?? [],
    );
    return tasks.filter((task) => nextStep(task));
  }

  isAtWork = (task: Task): boolean =>
    Boolean(nextStep(task)) && !this.ledger.pullWait(task)?.isResting;

  /** One ticket's refusal must not keep the others waiting. Answers the refusal. */
  async apart(work: () => Promise<void>): Promise<ServiceError | undefined> {
    try {
      return void (await work());
    } catch (error) {
      const isOwn = error instanceof ServiceError && ['refused', 'login'].includes(error.fault);
      if (!isOwn || error.details.status === 401) throw error;
      this.refusals.push(error);
      return error;
    }
  }

  coolDown(): void {
    const { cooldownMs } = this.inbox.config;
    if (cooldownMs) this.state.quietUntil = new Date(Date.now() + cooldownMs).toISOString();
  }

  async keepInStep(record: TicketRecord): Promise<void> {
    const { inbox, ledger } = this;
    const { claim } = record;
    if (!claim) return;
    await completeClaim(inbox, ledger, record);
    const task = ledger.task(claim.task);
    if (task) await watchTicket(inbox, record, claim, task, this.isAtWork(task));
    if (task && claim.stopped && !isTerminal(task))
      return void (await this.cancel(task, claim.stopped));
    const { stage } = claim;
    await tellTicket(inbox, record, claim, task);
    if (stage === claim.stage) return;
    this.hasMoved = true;
    if (stage === 'in-progress') this.coolDown();
  }

  async skip(
    { key, title }: Ticket,
    { why, reason: raw }: Pick<Skip, 'why' | 'reason'>,
  ): Promise<void> {
    const { state } = this;
    const { project } = this.ledger;
    const reason = await redacted(project, raw);
    if (state.skipped.some((one) => one.key === key && one.reason === reason)) return;
    const others = state.skipped.filter((one) => one.key !== key);
    state.skipped = [...others, { key, title, why, reason }].slice(-MOST_SKIPS);
    await noteEvent(project, {
      key: `ticket ${key} ${state.run} ${sha256(reason).slice(0, 8)}`,
      action: `ticket_${why}`,
      detail: `${nameOfKey(key)}: ${reason}`,
    });
  }
}
