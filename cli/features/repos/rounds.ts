import { randomUUID } from 'node:crypto';
import { LizaError } from '../../../domain/engine/errors.js';
import type { IntakeOptions } from '../../../domain/tickets/intake.js';
import { deskAt, forecast } from '../tickets/taking.js';
import { hasOwnWork, type PreparedRepo } from './preparing.js';

export interface RepoTurn {
  entrant: PreparedRepo;
  tickets?: IntakeOptions;
}

const claimsOf = ({ ledger }: PreparedRepo): { key: string; run: string; stage?: string }[] =>
  ledger.tickets().flatMap(({ ticket: { key }, claim }) => (claim ? { key, ...claim } : []));

const stateOf = (entrant: PreparedRepo): string =>
  JSON.stringify(claimsOf(entrant).map(({ key, run, stage }) => [key, run, stage]));

/** Gives the repositories turns, until a round has moved no ticket that another may wait for. */
export class Rounds {
  private readonly runs = new Set<string>();
  /** How the others' tickets stood when each one's last turn began. */
  private readonly seen = new Map<PreparedRepo, string>();
  private last = -1;

  /** `named` has, with `--issue`, the keys that belong to each. */
  constructor(
    private readonly entrants: PreparedRepo[],
    private readonly asked?: IntakeOptions,
    private readonly named?: Map<PreparedRepo, string[]>,
  ) {}

  private othersOf(entrant: PreparedRepo): string {
    return this.entrants.flatMap((other) => (other === entrant ? [] : stateOf(other))).join();
  }

  private takenBy(entrant: PreparedRepo): string[] {
    return claimsOf(entrant).flatMap(({ key, run }) => (this.runs.has(run) ? key : []));
  }

  /** Under a limit, the most urgent tickets get its room, wherever they belong. */
  private async roomFor(entrant: PreparedRepo, due: PreparedRepo[]): Promise<number | undefined> {
    const { asked } = this;
    if (asked?.limit === undefined) return undefined;
    const limit = asked.limit - this.entrants.flatMap((one) => this.takenBy(one)).length;
    if (limit <= 0) return 0;
    const listed = due.filter(({ isListed }) => isListed);
    const desks = await Promise.all(listed.map((one) => deskAt(one, one.settings)));
    // The intake waits out a tracker's trouble, and tells of it.
    const tickets = await forecast(desks, { ...asked, limit }).catch((error: unknown) => {
      if (error instanceof LizaError) return [];
      throw error;
    });
    const { repo } = entrant.settings;
    return limit - tickets.filter((one) => one.action === 'take' && one.repo !== repo).length;
  }

  private async ticketsFor(
    entrant: PreparedRepo,
    due: PreparedRepo[],
  ): Promise<IntakeOptions | undefined> {
    if (!entrant.settings.config.tracker) return undefined;
    const id = randomUUID();
    this.runs.add(id);
    // A named ticket whose task was ended must not be taken anew in the next round.
    const taken = this.takenBy(entrant);
    const keys = this.named?.get(entrant)?.filter((key) => !taken.includes(key));
    if (!entrant.isListed || (this.named && !keys?.length)) return { id, limit: 0 };
    return { id, keys, limit: await this.roomFor(entrant, due) };
  }

  async next(): Promise<RepoTurn | undefined> {
    const { entrants, seen, last } = this;
    const inOrder = [...entrants.slice(last + 1), ...entrants.slice(0, last + 1)];
    const due = inOrder.filter((entrant) => seen.get(entrant) !== this.othersOf(entrant));
    for (const entrant of due) {
      const tickets = await this.ticketsFor(entrant, due);
      const mayTake = tickets !== undefined && tickets.limit !== 0;
      if (!mayTake && (seen.has(entrant) || !hasOwnWork(entrant))) continue;
      seen.set(entrant, this.othersOf(entrant));
      this.last = entrants.indexOf(entrant);
      return { entrant, tickets };
    }
    return undefined;
  }
}
