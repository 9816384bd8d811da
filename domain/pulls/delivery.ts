import type { Reactions, Setback } from '../tickets/settings.js';
import type { Text } from '../engine/text.js';

/** Says that a task ends in a pull request, and not on the integration branch. */
export interface Delivery {
  /** On the remote, as is `base`. */
  branch: string;
  base: string;
  ticket?: { key: string; url: string };
  /** Tickets of other repositories, whose pull requests must be merged before this one. */
  after?: string[];
  /** As the config had them when the task was added. */
  reactions?: Pick<Reactions, 'validation_failed' | 'agent_stuck'>;
}

/** A task's pull request, as the task knows it. */
export interface TaskPull {
  number: number;
  url: string;
  /** The last commit that Liza pushed. */
  commit: string;
  /** The failures and reviews that the doer has been sent. */
  handled: string[];
  setbacks: Partial<Record<Setback, { count: number; since: string }>>;
}

export type PullResult =
  | { outcome: 'pushed'; number: number; url: string }
  /** `unmerged` is the pull request's last commit, if that lacks the approved one. */
  | { outcome: 'pull-merged'; mergeCommit: string; onto: string; url: string; unmerged?: string }
  | { outcome: 'pull-closed'; url: string }
  /** Somebody has pushed to the branch. */
  | { outcome: 'branch-moved' }
  | { outcome: 'setback'; kind: Setback; report: Text; handled: string[] };

/** What the project last asked of a task's pull request. */
export interface PullOrder {
  /** Rises with each order, so that news of an earlier one is known for that. */
  asked: number;
  step: number;
  /** `wait` while the project is held, `withdraw` for a person's command, and `end` for good. */
  wish: 'tend' | 'wait' | 'withdraw' | 'end';
}

/** Why an approved task's pull request is not yet merged. */
export interface PullWait {
  reason: string;
  next: string;
  /** Nothing is expected soon, so `liza run` need not stay for it. */
  isResting: boolean;
  needsPerson?: boolean;
}

/** What the ledger keeps between two looks at a pull request. */
export interface PullWatch {
  sequence: number;
  step: number;
  /** Set before the first try to open it, so that a later try looks first. */
  triedToOpen?: boolean;
  head?: { commit: string; since: string };
  wait?: PullWait & { since: string };
  failures?: number;
  /** The keys of what has been put in the log. */
  told?: string[];
}
