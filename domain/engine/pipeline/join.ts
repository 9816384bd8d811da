import type { Route } from '../role-pair.js';

/** How the tasks that feed one transition instance stand. */
export interface JoinCount {
  delivered: number;
  open: number;
  /** Abandoned or reverted, or superseded by nothing. */
  lost: number;
  isReleased: boolean;
  /** Whether its children must wait for those of a transition instance that is still to come. */
  follows: boolean;
}

export interface InstanceState {
  key: string;
  route: Route;
  joinCount: JoinCount;
}

/** `short`: the join can no longer be met, and a person may let it go on all the same. */
export type Stage = 'joining' | 'short' | 'gated' | 'following' | 'due' | 'void';

export const STAGE_WORDS: Record<Stage, string> = {
  joining: 'it waits for sibling tasks',
  short: 'too few of its tasks were merged',
  gated: 'it waits for a person',
  following: 'it waits for the transition of a plan that it depends on',
  due: 'its tasks are being made',
  void: 'it will not fire',
};

export function stageOf({ join, onAbandoned, trigger }: Route, joinCount: JoinCount): Stage {
  const { delivered, open, lost, isReleased, follows } = joinCount;
  if ((lost && onAbandoned === 'cancel') || (!delivered && !open)) return 'void';
  const needed = join === 'all' ? delivered + open + (onAbandoned === 'ask' ? lost : 0) : join;
  if (delivered < needed && open) return 'joining';
  if (delivered < needed && !isReleased) return 'short';
  if (trigger === 'manual' && !isReleased) return 'gated';
  return follows ? 'following' : 'due';
}

export const awaitsPerson = (stage: Stage): boolean => stage === 'gated' || stage === 'short';
