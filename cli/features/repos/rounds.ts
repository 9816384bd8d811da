import { randomUUID } from 'node:crypto';
import { LizaError } from '../../../domain/engine/errors.js';
import type { IntakeOptions } from '../../../domain/tickets/intake.js';
import { forecast, inboxAt } from '../tickets/taking.js';
import { hasOwnWork, type PreparedRepo } from './preparing.js';

export interface RepoTurn {
  member: PreparedRepo;
  tickets?: IntakeOptions;
}

const claimsOf = ({ ledger }: PreparedRepo): { key: string; run: string; stage?: string }[] =>
  ledger.tickets().flatMap(({ ticket: { key }, claim }) => (claim ? { key, ...claim } : []));

const stateOf = (member: PreparedRepo): string =>
  JSON.stringify(claimsOf(member).map(({ key, run, stage }) => [key, run, stage]));

/** Gives the repositories turns, until a round has moved no ticket that another may wait for. */
export class Rounds {
  private readonly runs = new Set<string>();
  /** How the others' tickets stood when each one's last turn began. */
  private readonly seen = new Map<PreparedRepo, string>();
  private last = -1;

  /** `named` has, with `--issue`, the keys that belong to each. */
  constructor(
    private readonly repos: PreparedRepo[],
    private readonly asked?: IntakeOptions,
    private readonly named?: Map<PreparedRepo, string[]>,
  ) {}

  private othersOf(member: PreparedRepo): string {
    return this.repos.flatMap((other) => (other === member ? [] : stateOf(other))).join();
  }

  private takenBy(member: PreparedRepo): string[] {
    return claimsOf(member).flatMap(({ key, run }) => (this.runs.has(run) ? key : []));
  }

  /** Under a limit, the most urgent tickets get its room, wherever they belong. */
  private async roomFor(member: PreparedRepo, due: PreparedRepo[]): Promise<number | undefined> {
    const { asked } = this;
    if (asked?.limit === undefined) return undefined;
    const limit = asked.limit - this.repos.flatMap((one) => this.takenBy(one)).length;
    if (limit <= 0) return 0;
    const listed = due.filter(({ isListed }) => isListed);
    const inboxes = await Promise.all(listed.map((one) => inboxAt(one, one.settings)));
    // The intake waits out a tracker's trouble, and tells of it.
    const tickets = await forecast(inboxes, { ...asked, limit }).catch((error: unknown) => {
      if (error instanceof LizaError) return [];
      throw error;
    });
    const { repo } = member.settings;
    return limit - tickets.filter((one) => one.action === 'take' && one.repo !== repo).length;
  }

  private async ticketsFor(
    member: PreparedRepo,
    due: PreparedRepo[],
  ): Promise<IntakeOptions | undefined> {
    if (!member.settings.config.tracker) return undefined;
    const id = randomUUID();
    this.runs.add(id);
    // A named ticket whose task was ended must not be taken anew in the next round.
    const taken = this.takenBy(member);
    const keys = this.named?.get(member)?.filter((key) => !taken.includes(key));
    if (!member.isListed || (this.named && !keys?.length)) return { id, limit: 0 };
    return { id, keys, limit: await this.roomFor(member, due) };
  }

  async next(): Promise<RepoTurn | undefined> {
    const { repos, seen, last } = this;
    const inOrder = [...repos.slice(last + 1), ...repos.slice(0, last + 1)];
    const due = inOrder.filter((member) => seen.get(member) !== this.othersOf(member));
    for (const member of due) {
      const tickets = await this.ticketsFor(member, due);
      const mayTake = tickets !== undefined && tickets.limit !== 0;
      if (!mayTake && (seen.has(member) || !hasOwnWork(member))) continue;
      seen.set(member, this.othersOf(member));
      this.last = repos.indexOf(member);
      return { member, tickets };
    }
    return undefined;
  }
}
