import type { Text } from './text.js';

/** Proof that Liza itself ran a check on a tree and saw it pass. */
export interface Receipt {
  name: string;
  run: string;
  tree: string;
  started: string;
  ended: string;
}

export type CheckResult =
  | { outcome: 'green'; receipts: Receipt[] }
  | { outcome: 'red'; stage: 'set-up' | 'check'; report: Text }
  | { outcome: 'stopped' };
