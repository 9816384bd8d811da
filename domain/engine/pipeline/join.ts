import type { Route } from '../role-pair.js';

/** `lost`: abandoned or reverted, or superseded by nothing. */
export type MemberOutcome = 'open' | 'delivered' | 'lost';

/** One transition, for one task or one group of siblings. */
export interface InstanceState {
  key: string;
  route: Route;
  members: { id: string; outcome: MemberOutcome }[];
  /** A person, or `auto_resume`, has let it go on. */
  isReleased: boolean;
  /** Whether its children must wait for those of a transition instance that is still to come. */
  follows: boolean;
}

export const membersThatAre = (wanted: MemberOutcome, { members }: InstanceState): string[] =>
  members.filter(({ outcome }) => outcome === wanted).map(({ id }) => id);

/** `short`: the join can no longer be met, and a person may let it go on all the same. */
export type JoinStage = 'joining' | 'short' | 'gated' | 'following' | 'due' | 'void';

export const STAGE_WORDS: Record<JoinStage, string> = {
  joining: 'it waits for sibling tasks',
  short: 'too few of its tasks were merged',
  gated: 'it waits for a person',
  following: 'it waits for the transition of a plan that it depends on',
  due: 'its tasks are being made',
  void: 'it will not fire',
};

export function joinStage(instance: InstanceState): JoinStage {
  const { route, isReleased, follows } = instance;
  const { join, onAbandoned, trigger } = route;
  const delivered = membersThatAre('delivered', instance).length;
  const open = membersThatAre('open', instance).length;
  const lost = membersThatAre('lost', instance).length;
  if ((lost && onAbandoned === 'cancel') || (!delivered && !open)) return 'void';
  const needed = join === 'all' ? delivered + open + (onAbandoned === 'ask' ? lost : 0) : join;
  if (delivered < needed && open) return 'joining';
  if (delivered < needed && !isReleased) return 'short';
  if (trigger === 'manual' && !isReleased) return 'gated';
  return follows ? 'following' : 'due';
}

export const awaitsPerson = (stage: JoinStage): boolean => stage === 'gated' || stage === 'short';
