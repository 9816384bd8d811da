import { LizaError } from '../../domain/errors.js';
import { canMeetPolicy, nextReviewer, vendorOf } from '../../domain/review-policy.js';
import type { RolePair } from '../../domain/role-pair.js';
import type { AgentChoice } from '../../domain/settings.js';
import { panelOf, type Assignment } from '../../domain/task/task.js';
import type { Settings } from '../project/settings.js';
import { providerNamed } from './providers/index.js';

export type Seat = AgentChoice & { vendor: string };

/** The installed agents that may fill this side of the pair, in order. */
function seatsFor(
  { agents, config }: Settings,
  pair: RolePair,
  side: 'doer' | 'reviewer',
  only?: AgentChoice,
): Seat[] {
  const own = Object.entries(agents?.installed.roles ?? {}).find(
    ([name]) => name === pair[side].name,
  );
  return ((only && [only]) ?? own?.[1] ?? agents?.installed[side] ?? []).map((choice) => ({
    ...choice,
    vendor: vendorOf(providerNamed(choice.provider, config.providers).vendor, choice.model),
  }));
}

const lacksDiversity = (pair: RolePair, seats: Seat[]): LizaError =>
  new LizaError(
    'provider',
    `The role pair ${pair.name} has provider-diversity: required, and its reviewers ` +
      `(${[...new Set(seats.map(({ vendor }) => vendor))].join(', ')}) cannot meet that. One must be ` +
      "from another vendor than the doer's, and a quorum from two. List another under " +
      'agents.reviewer in .liza/config.yaml, or make the policy preferred.',
  );

export function assertPolicyCanBeMet(settings: Settings, pair: RolePair): void {
  const [doer] = seatsFor(settings, pair, 'doer');
  const reviewers = seatsFor(settings, pair, 'reviewer');
  if (doer && !canMeetPolicy(pair, doer.vendor, reviewers)) throw lacksDiversity(pair, reviewers);
}

/** A guest's agent takes the seat, unless the review policy forbids that. */
export function chooseSeat(
  settings: Settings,
  task: Assignment,
  side: 'doer' | 'reviewer',
  guest?: AgentChoice,
): Seat {
  const seats = seatsFor(settings, task.pair, side, guest);
  const [first] = seats;
  if (!first) throw new LizaError('provider', 'No agents have been chosen yet. Run liza run.');
  const seat =
    side === 'doer' ? first : nextReviewer(seats, panelOf(task), task.pair.policy[task.impact]);
  if (seat) return seat;
  if (guest) return chooseSeat(settings, task, side);
  throw lacksDiversity(task.pair, seats);
}
