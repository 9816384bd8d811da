import type { GateName } from './gates.js';
import type { Text } from '../engine/text.js';

/** What Liza itself did at a gate, and what it saw. */
export interface Receipt {
  gate: GateName;
  /** A check's own name, else the gate's. */
  name: string;
  /** `unproven`: the gate could tell nothing either way, and the reviewer is told so. */
  outcome: 'passed' | 'failed' | 'exempt' | 'unproven';
  commit: string;
  tree: string;
  started: string;
  ended: string;
  note?: string;
  run?: string;
  exitCode?: number;
  output?: Text;
  advisory?: boolean;
}

export type CheckResult =
  /** `flaky` names the checks that have also failed on this very tree. */
  | { outcome: 'green'; receipts: Receipt[]; flaky: string[] }
  | {
      outcome: 'red';
      receipts: Receipt[];
      report: Text;
      /** The check that failed. Absent if set-up did. */
      check?: string;
      /** Whether it had failed on this very tree before. */
      again: boolean;
    }
  | { outcome: 'stopped' };
