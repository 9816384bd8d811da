import type { Receipt } from './receipt.js';
import type { Text } from './text.js';

/** Why Liza is waiting, and the command that ends the wait. */
export interface Hold {
  kind: 'base' | 'sync' | 'checked-out' | 'moved' | 'fault' | 'damage' | 'budget';
  reason: string;
  next: string;
}

export interface MergeRequest {
  kind: 'merge';
  task: string;
  /** The task's step that asks. An answer to any other step is stale. */
  step: number;
  commit: string;
  withdrawn: boolean;
}

export interface SyncOptions {
  /** Whether to bring in the base branch, or only to check the integration branch as it is. */
  bringBase: boolean;
  allowRedBase: boolean;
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
  | { outcome: 'merged'; mergeCommit: string; receipts: Receipt[] }
  | { outcome: 'conflict'; files: string[] }
  | { outcome: 'red'; report: Text }
  | { outcome: 'withdrawn' };

export type SyncResult =
  | { outcome: 'synced'; commit: string; summary: string }
  | { outcome: 'held'; hold: Hold }
  | { outcome: 'withdrawn' };
