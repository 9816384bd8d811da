import { randomUUID } from 'node:crypto';
import { isOwn, namedTicket } from '../../../adapters/tickets/triage.js';
import { usageError } from '../../../domain/engine/errors.js';
import type { IntakeOptions } from '../../../domain/tickets/intake.js';
import { pause } from '../../client/holding.js';
import { Session } from '../../client/session.js';
import { announce, start, type StartOptions } from '../../client/starting.js';
import type { Outcome } from '../../shared/base.js';
import { follower, type FollowFlags, watchCtrlC } from '../run/following.js';
import {
  dryRun,
  inboxAt,
  intakeOptionsOf,
  type TicketFlags,
  vetIntake,
} from '../tickets/taking.js';
import type { Group } from './group.js';
import { describeSums, type PreparedRepo, prepareRepos } from './preparing.js';
import { groupReport } from './report.js';
import { Rounds } from './rounds.js';
import { inEach, within } from './together.js';

type GroupFlags = TicketFlags & FollowFlags & { detach: boolean; concurrency?: number };

/** Only this command counts tickets across repositories and gives them turns. No worker does. */
function assertFlagsFit({ detach, watch, limit }: GroupFlags): void {
  const alone = 'Or run one of them alone, with liza -C PATH run.';
  if (detach && !watch) {
    const message = `With several repositories, --detach needs --watch, or a ticket that waits for another repository's would be left. ${alone}`;
    throw usageError(message);
  }
  if (watch && limit !== undefined) {
    const message = `With several repositories, --limit cannot be kept under --watch. Leave one out. ${alone}`;
    throw usageError(message);
  }
}

async function ownersOf(
  repos: PreparedRepo[],
  keys: string[],
): Promise<Map<PreparedRepo, string[]>> {
  const owners = new Map<PreparedRepo, string[]>();
  for (const member of repos) {
    const inbox = await inboxAt(member, member.settings);
    const tickets = await Promise.all(keys.map((key) => namedTicket(inbox, key)));
    const own = tickets.flatMap((ticket) => (isOwn(inbox, ticket) ? ticket.key : []));
    owners.set(member, own);
  }
  return owners;
}

const isHeld = ({ ledger }: PreparedRepo): boolean =>
  ['paused', 'stopped'].includes(ledger.record()?.mode ?? '');

/** Starts the repositories of one `liza run`, and waits for them. */
class GroupRun {
  readonly started = new Set<PreparedRepo>();
  readonly isInterrupted = watchCtrlC();
  private readonly heldBefore: Set<PreparedRepo>;

  constructor(
    private readonly repos: PreparedRepo[],
    private readonly flags: GroupFlags,
    private readonly options: StartOptions,
  ) {
    this.heldBefore = new Set(repos.filter(isHeld));
  }

  /** Starting another now would undo a Ctrl-C, a liza pause, a liza stop or --until. */
  private isOver(): boolean {
    const { repos, started, heldBefore, options } = this;
    return (
      this.isInterrupted() ||
      Date.parse(options.until ?? '') <= Date.now() ||
      repos.some((one) => isHeld(one) && (started.has(one) || !heldBefore.has(one)))
    );
  }

  /** Gives a function that waits for the end. */
  private async begin(member: PreparedRepo, tickets?: IntakeOptions): Promise<() => Promise<void>> {
    const { flags, options, started } = this;
    const session = await Session.open(member, { forAgents: true });
    // Several live lines would overwrite each other.
    const follow = await follower(session, { ...flags, quiet: flags.quiet || flags.watch });
    if (this.isOver()) return () => Promise.resolve();
    // A person accepted what had changed when they typed the command, and nothing since.
    const accept = options.accept && !started.has(member);
    // A repository gets its project's id when it is first opened.
    started.add(Object.assign(member, { project: session.project, ledger: session.ledger }));
    await start(session, member.settings, { ...options, accept, tickets });
    return () => follow(this.isInterrupted);
  }

  async atOnce(): Promise<void> {
    const ends = [];
    for (const member of this.repos) {
      const tickets = { id: randomUUID(), watch: true, limit: member.isListed ? undefined : 0 };
      ends.push(await within(member, () => this.begin(member, tickets)));
    }
    if (!this.flags.detach) await Promise.all(ends.map((end) => end()));
  }

  async inTurns(rounds: Rounds): Promise<void> {
    while (!this.isOver()) {
      const turn = await rounds.next();
      if (!turn) return;
      const { member, tickets } = turn;
      await within(member, async () => (await this.begin(member, tickets))());
      const [{ run, seen }, { outset }] = [member.ledger.intake(), member];
      if (run === tickets?.id) outset.ticketsSeen = Math.max(seen, outset.ticketsSeen ?? 0);
    }
  }
}

/** `liza run` where the config lists several repositories. */
export async function runGroup(
  group: Group,
  flags: GroupFlags,
  options: StartOptions,
  say: (line: string) => void,
): Promise<Outcome> {
  if (group.faults[0]) throw group.faults[0];
  if (!flags['dry-run']) assertFlagsFit(flags);
  const repos = await prepareRepos(group, flags.concurrency);
  const takers = repos.filter(({ isListed, settings }) => isListed && settings.config.tracker);
  const first = takers[0] ?? repos[0];
  const asked = first && intakeOptionsOf(flags, first.settings, false);
  if (asked && flags['dry-run'])
    return dryRun(await Promise.all(takers.map((one) => inboxAt(one, one.settings))), asked);
  const named = asked?.keys && (await ownersOf(takers, asked.keys));
  for (const member of repos) {
    const keys = named?.get(member);
    await within(member, async () => {
      if (asked && takers.includes(member) && keys?.length !== 0)
        await vetIntake(member, member.settings, { ...asked, keys });
      await announce(member, member.settings, options.until);
    });
  }
  describeSums(repos, flags.watch).forEach((line) => say(line));

  const run = new GroupRun(repos, flags, options);
  await (flags.watch ? run.atOnce() : run.inTurns(new Rounds(repos, asked, named)));
  if (run.isInterrupted()) {
    say('Pausing.');
    const inUse = repos.filter(
      (one) => run.started.has(one) || one.ledger.record()?.mode === 'running',
    );
    await inEach(inUse, async (member) => {
      await pause(await Session.open(member), 'Ctrl-C');
      return { result: {}, text: '' };
    });
  } else if (flags.detach) {
    const repos = [...run.started].map(({ name, project }) => ({ name, path: project.root }));
    const text = 'Liza is working in the background. Next: liza sessions, or liza status';
    return { result: { detached: true, added: [], repos }, text };
  }
  return groupReport(group, [...run.started]);
}
