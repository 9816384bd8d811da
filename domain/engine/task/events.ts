import type { GateResult } from '../../review/gates.js';
import type { Limits } from '../budget/limits.js';
import type { Funds } from '../budget/reserve.js';
import type { Spend } from '../budget/spend.js';
import type { MergeResult } from '../merge.js';
import { type Text, type StoredFile } from '../text.js';
import type { RunRecord, RunReport } from './run.js';
import type { Stay } from './stay.js';
import type { SpecVersion, Task } from './task.js';

/** `stay` is where the step has left the task, if it involved another host. */
export type StepEvent = StepResult & { stay?: Stay | 'home' };

type StepResult =
  /** `conflicts` are those that catching up after a wait has left in the worktree. */
  | ({ type: 'claimed'; baseCommit: string; agent: string; conflicts?: string[] } & Pick<
      Task,
      'earlyTester'
    >)
  | { type: 'ran'; report: RunReport }
  | ({ type: 'committed'; commit: string; baseCommit: string; diff?: string } & Pick<
      Task,
      'message' | 'mergesNothing' | 'documents' | 'ownSpecHash'
    >)
  | { type: 'refused'; reason: Text }
  | { type: 'checked'; commit: string; result: GateResult }
  /**
   * With a `report`, tests failed. `commit` is a new one if the tests were added to the change.
   * With no `acceptance`, they are to be written anew.
   */
  | ({ type: 'accepted'; commit: string; report?: Text } & Pick<
      Task,
      'acceptance' | 'receipts' | 'items'
    >)
  | { type: 'merge-answered'; commit: string; result: MergeResult }
  | { type: 'retired'; savedRef?: string; keptWorktree?: string }
  /** The step was stopped, or was only a wait. Nothing came of it. */
  | { type: 'passed' }
  /** The step cannot be done until a person mends something. It may have paid for a `run` even so. */
  | { type: 'faulted'; reason: Text; isOverBudget?: true; run?: RunRecord }
  /** `funds` were reserved for a run that may have begun there. */
  | { type: 'host-lost'; host: string; funds?: Funds }
  /** Every provider that could take the run is parked. */
  | { type: 'deferred'; until: string; reason: string };

/** What becomes of a task when a person's takeover ends. */
export type Sequel = 'submit' | 'hand-back' | 'hold';

export type TaskChanges = Partial<
  Pick<
    Task,
    | 'description'
    | 'doneWhen'
    | 'scope'
    | 'priority'
    | 'dependsOn'
    | 'size'
    | 'type'
    | 'pair'
    | 'specRef'
    | 'specHash'
    | 'specText'
  >
>;

export type TaskCommand =
  | { type: 'tell'; text: Text; by: string; attachments?: StoredFile[]; unblocks?: boolean }
  /** With `mustWait`, one of its new dependencies has yet to merge. */
  | {
      type: 'edit';
      changes: TaskChanges;
      by: string;
      attachments?: StoredFile[];
      mustWait: boolean;
    }
  | { type: 'cancel'; reason: Text }
  | { type: 'supersede'; reason: Text; by: string[] }
  | { type: 'unblock'; guidance?: Text; newIteration: boolean; by?: string }
  /** The budget that blocked it has room again. */
  | { type: 'budget-raised' }
  /** A person wants it left as it is, until they unblock it. */
  | { type: 'set-aside'; reason: Text }
  | { type: 'take-over'; by: string }
  /** `vendor` is that of the agent which the person worked with. `spent` is of all its takeovers. */
  | { type: 'end-takeover'; then: Sequel; vendor?: string; declared?: Text; spent?: Spend }
  | { type: 'hold-for-spec'; spec: SpecVersion }
  /** The spec reads as it did when the task was planned. */
  | { type: 'restore-spec' }
  /** `refund` is the part of a task's budget that its subtasks left. */
  | { type: 'rejoin'; report: Text; refund: number }
  | { type: 'approve'; by: string; commit: string; reason?: Text }
  | { type: 'reject'; by: string; reason: Text }
  | { type: 'drop-dependencies'; ids: string[] }
  | { type: 'recover'; reason: Text; fresh: boolean }
  | { type: 'release'; reason: Text }
  /** The task's workflow was ended from outside. */
  | { type: 'halt' };

export type TaskEvent = StepEvent | TaskCommand;

export interface Moment {
  time: string;
  limits: Limits;
}

/** The event does not apply to the task as it stands. The message is fit to show to a person. */
export class IllegalTransition extends Error {
  override readonly name = 'IllegalTransition';
}
