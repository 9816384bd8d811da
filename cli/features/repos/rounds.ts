import { randomUUID } from 'node:crypto';
import { LizaError } from '../../../domain/engine/errors.js';
import type { IntakeOptions } from '../../../domain/tickets/intake.js';
import { deskAt, forecast } from '../tickets/taking.js';
import { hasOwnWork, type Entrant } from './preparing.js';

export interface Turn {
  entrant: Entrant;
  tickets?: IntakeOptions;
}

const claimsOf = ({ ledger }: Entrant): { key: string; run: string; stage?: string }[] =>
  ledger.tickets().flatMap(({ ticket: { key }, claim }) => (claim ? { key, ...claim } : []));

const stateOf = (entrant: Entrant): string =>
  JSON.stringify(claimsOf(entrant).map(({ key, run, stage }) => [key, run, stage]));

/** Gives the repositories turns, until a round has moved no ticket that another may wait for. */
export class Rounds {
  private readonly runs = new Set<string>();
  /** How the others' tickets stood when each one's last turn began. */
  private readonly seen = new Map<Entrant, string>();
  private last = -1;

  /** `named` has, with `--issue`, the keys that belong to each. */
  constructor(
    private readonly entrants: Entrant[],
    private readonly asked?: IntakeOptions,
    private readonly named?: Map<Entrant, string[]>,
  ) {}

  private othersOf(entrant: Entrant): string {
    return this.entrants.flatMap((other) => (other === entrant ? [] : stateOf(other))).join();
  }

  private takenBy(entrant: Entrant): string[] {
    return claimsOf(entrant).flatMap(({ key, run }) => (this.runs.has(run) ? key : []));
  }

  /** Under a limit, the most urgent tickets get its room, wherever they belong. */
  private async roomFor(entrant: Entrant, due: Entrant[]): Promise<number | undefined> {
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

  private async ticketsFor(entrant: Entrant, due: Entrant[]): Promise<IntakeOptions | undefined> {
    if (!entrant.settings.config.tracker) return undefined;
    const id = randomUUID();
    this.runs.add(id);
    // A named ticket whose task was ended must not be taken anew in the next round.
    const taken = this.takenBy(entrant);
    const keys = this.named?.get(entrant)?.filter((key) => !taken.includes(key));
    if (!entrant.isListed || (this.named && !keys?.length)) return { id, limit: 0 };
    return { id, keys, limit: await this.roomFor(entrant, due) };
  }

  async next(): Promise<Turn | undefined> {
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
