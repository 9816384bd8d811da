import type { PullResult } from '../pulls/delivery.js';
import type { Text } from './text.js';

/** Why Liza is waiting, and the command that ends the wait. */
export interface Hold {
  kind:
    | 'base'
    | 'sync'
    | 'checked-out'
    | 'moved'
    | 'fault'
    | 'damage'
    | 'budget'
    | 'login'
    | 'checkpoint'
    | 'breaker'
    | 'tracker';
  reason: string;
  next: string;
  /** Tasks that are meant to fix the base may go on under this hold. */
  isFixable?: boolean;
}

export interface MergeRequest {
  kind: 'merge';
  task: string;
  /** The task's step that asks. An answer to any other step is stale. */
  step: number;
  commit: string;
  withdrawn: boolean;
  fixesBase?: boolean;
}

/** Which merges may land. When `stopped`, their checks must end too. */
export type QueueMode = 'open' | 'fixes-only' | 'closed' | 'stopped';

export const mayLand = ({ withdrawn, fixesBase }: MergeRequest, gate: QueueMode): boolean =>
  !withdrawn && (gate === 'open' || (gate === 'fixes-only' && Boolean(fixesBase)));

export type BranchOperation =
  | { type: 'revert'; task: string; reason?: string }
  /** `baseBranch` is the one whose checks apply, and `next` the advice if they fail. */
  | { type: 'check'; commit: string; baseBranch?: string; next?: string };

export interface SyncOptions {
  /** Whether to bring in the base branch, or only to check the integration branch as it is. */
  bringBase: boolean;
  allowRedBase: boolean;
  /** Whether a task on the board is meant to fix a failing base. */
  hasFix?: boolean;
  /** What to do in place of a sync. */
  operation?: BranchOperation;
  /** What to do with an integration branch that is not where Liza left it. */
  adopt: 'never' | 'if-nothing-lost' | 'always';
}

export interface SyncRequest extends SyncOptions {
  kind: 'sync';
  ticket: string;
  withdrawn: boolean;
}

export type QueueRequest = MergeRequest | SyncRequest;

export const keyOf = (request: QueueRequest): string =>
  request.kind === 'merge' ? `${request.task}#${request.step}` : request.ticket;

export type MergeResult =
  | { outcome: 'merged'; mergeCommit: string; onto: string }
  | { outcome: 'flaky'; detail: string }
  | { outcome: 'unchecked'; detail: string }
  | { outcome: 'conflict'; files: string[] }
  | { outcome: 'red'; report: Text }
  | { outcome: 'withdrawn' }
  | PullResult;

export type SyncResult =
  /** It has a hold if the branch was moved to a failing base, for a task to fix. */
  | { outcome: 'synced'; commit: string; summary: string; hold?: Hold }
  | { outcome: 'held'; hold: Hold }
  | { outcome: 'withdrawn' };
