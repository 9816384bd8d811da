import type { Delivery, TaskPull } from '../../pulls/delivery.js';
import type { Impact } from '../../requests/agent-request.js';
import type { DocumentRefs } from '../../requests/subtask.js';
import type { Clearance, Concern } from '../../review/gates.js';
import type { Receipt } from '../../review/receipt.js';
import type { TaskDraft } from '../../tasks/draft.js';
import type { Allowance, Spend } from '../budget/spend.js';
import { sumUsage, type Usage } from '../budget/usage.js';
import type { RolePair } from '../role-pair.js';
import { type Text, type StoredFile } from '../text.js';
import type { Acceptance } from './acceptance.js';
import type { EarlyTester } from './early-tester.js';
import type { Fork } from './fork.js';
import type { AgentReport, Matter } from './orchestration.js';
import type { Panel } from './review-policy.js';
import type { Conversation, RunRecord } from './run.js';
import type { Stay } from './stay.js';
import type { StepAddress } from './step.js';

/** Why a run continues an earlier one that ended without its closing command. */
export type Nudge = 'reminder' | 'interrupted';

export type WorkingPhase =
  | { name: 'initial' }
  | { name: 'executing'; nudge?: Nudge }
  /** It has no commit until Liza has committed what the doer left. `by` is a person who submitted it. */
  | { name: 'submitted'; commit?: string; by?: string }
  | { name: 'reviewing'; commit: string; nudge?: Nudge; conversation?: Conversation }
  | { name: 'partially-approved'; commit: string }
  | { name: 'approved'; commit: string }
  | { name: 'rejected' }
  | { name: 'integration-failed' };

/** The causes that the orchestrator may judge. Any other is for a person to mend. */
type BlockCause = 'asked' | 'exhausted' | 'spec';

export interface SpecVersion {
  hash: string;
  /** Present if the integration branch does not hold this version. */
  text?: Text;
}

export type Phase =
  | WorkingPhase
  | {
      name: 'blocked';
      reason: Text;
      questions: string[];
      resume: WorkingPhase;
      awaitsApproval?: true;
      cause?: BlockCause;
      /** Raising a budget lets it go on. */
      isOverBudget?: true;
      /** The limit on every run that ended its last, as it then stood. */
      runLimit?: Allowance;
      /** Its doer found nothing to change, so a person may say that it is done. */
      mayBeDone?: true;
      /** A person put it aside, so nobody is called to it. */
      isSetAside?: true;
      /** The spec as it now reads, if that is the cause. */
      spec?: SpecVersion;
      takenOverBy?: string;
    }
  /** The task's change is the difference from `onto` to `mergeCommit`. */
  | {
      name: 'merged';
      mergeCommit: string;
      onto: string;
      revertCommit?: string;
      /** Where its pull request stood, if that was merged without the approved commit. */
      unmerged?: string;
    }
  /** Finished with nothing to merge: an analysis, a plan that is only output, or an orchestration. */
  | { name: 'concluded'; status: string }
  | { name: 'abandoned'; reason: Text }
  | { name: 'superseded'; reason: Text; by: string[] };

/** Something that the doer must be told. */
export interface Note {
  kind:
    | 'review'
    | 'checks'
    | 'acceptance'
    | 'refused'
    | 'conflict'
    | 'merged-checks'
    | 'guidance'
    | 'handoff'
    | 'edited'
    | 'waited'
    | 'spec-changed'
    | 'subtasks-ended'
    | 'failed'
    | 'ci'
    | 'pull-review'
    | 'branch-moved';
  text: Text;
  /** Of guidance: the block that it answers. */
  asked?: { reason: Text; questions: string[] };
}

/** The serious findings of a task's reviews. */
export interface Findings {
  /** Of the open ones. */
  json: Text;
  open: number[];
  /** The highest id so far. */
  last: number;
}

export interface HistoryEntry {
  time: string;
  event: string;
  agent?: string;
  reason?: Text;
  commit?: string;
  /** The JSON of a doer's checkpoint. */
  checkpoint?: Text;
  /** The JSON of a hand-off's notes. */
  handoff?: Text;
  /** Of a submission: the same change gives the same hash. */
  diff?: string;
}

export interface Approval {
  commit: string;
  agent: string;
  provider: string;
  model?: string;
  vendor: string;
  /** The step in which the reviewer ran. */
  run: number;
  time: string;
  accepted: number[];
  evidence?: Text;
}

/** Where a task came from, if not from a person. */
export interface Lineage {
  goal?: string;
  parents?: string[];
  /** The transition instance that made it. */
  origin?: string;
  refs?: DocumentRefs;
  /** Commands that its planner gives to show that it works. */
  validation?: string[];
  /** Makes it a run of the orchestrator or the sprint analyzer, on these matters. */
  agenda?: Matter[];
  /** Of the spec's section as it was when the task was planned. */
  specHash?: string;
  /** Its part of the budget for one task, which a fork divides. Absent means all of it. */
  share?: number;
  /** The task whose doer asked for it, and in which step. */
  forkOf?: StepAddress & { depth: number; sharesContext: boolean };
}

export interface NewTask
  extends Lineage, Omit<TaskDraft, 'description' | 'doneWhen' | 'scope' | 'rolePair' | 'files'> {
  description: Text;
  doneWhen: Text;
  scope?: Text;
  /** The spec as it was when the task was added, if it was not committed. */
  specText?: Text;
  attachments?: StoredFile[];
  pair: RolePair;
  delivery?: Delivery;
}

export interface Task extends NewTask {
  /** Its place among all tasks ever added. An id can be deleted and used again; this cannot. */
  sequence: number;
  batch: string;
  created: string;
  /** Goes up with every event, so it also names the step that comes next. */
  step: number;
  phase: Phase;
  attempt: number;
  iteration: number;
  /** Iterations before the last unblock. They no longer count against the limit. */
  forgivenIterations: number;
  reviewCycles: number;
  reviewCyclesTotal: number;
  /** Runs in a row that failed, or were killed. */
  streaks: { failed: number; killed: number };
  retry?: { at: string; reason: string };
  worktree: 'none' | 'in-use' | 'to-retire';
  /** Why the worktree of a finished task is still there. */
  keptWorktree?: string;
  savedRefs: string[];
  away?: Stay;
  baseCommit?: string;
  reviewCommit?: string;
  /** Of the commit that is to land. */
  message?: Text;
  /** The JSON of what the doer told its reviewer with its last submission. */
  doerReport?: Text;
  findings?: Findings;
  acceptance?: Acceptance;
  earlyTester?: EarlyTester;
  /** What that tester wrote, until a submission calls for it. */
  earlyTests?: Acceptance;
  /** How many times in a row it has been sent back with no progress. */
  stalls?: number;
  /** How many times that has given it to a fresh conversation. */
  escalations?: number;
  /** How many of its notes an approval has settled. */
  settledNotes?: number;
  /** It has waited, so its next claim brings in what was merged meanwhile. */
  hasWaited?: true;
  /** It had begun, and a person has since given it a dependency to wait for. */
  isRequeued?: true;
  /** The last commit that a review rejected. */
  rejectedCommit?: string;
  /** What its takeovers were charged. The project counts those apart from `runs`. */
  takeoverSpend?: Spend;
  hasCheckpoint: boolean;
  impact: Impact;
  doerVendors: string[];
  /** The JSON of each run's declarations. */
  declared: Text[];
  // What follows is about `reviewCommit` alone. See UNJUDGED.
  receipts: Receipt[];
  items?: { json: Text; count: number };
  /** Its acceptance tests are still to be written, or run. */
  awaitsAcceptance?: true;
  concerns: Concern[];
  cleared?: Clearance;
  approvals: Approval[];

  conversation?: Conversation;
  notes: Note[];
  /** The JSON that the doer gave to `set-task-output`. */
  output?: Text;
  /** Whether `reviewCommit` changes no file, or is an analysis. */
  mergesNothing?: boolean;
  /** The first files that a task other than coding changed. */
  documents?: string[];
  /** The hash of its spec's section, if its own submission rewrites that. */
  ownSpecHash?: string;
  fork?: Fork;
  pull?: TaskPull;
  /** Subtasks of its own have ended, whose work its worktree needs, and may be all that it needs. */
  hasForked?: boolean;
  reports?: AgentReport[];
  /** The ids of the orders that it has been given. */
  obeyed?: string[];
  damage?: { step: number; reason: string };
  /** The latest run that found its CLI logged out. */
  loggedOut?: { step: number; reason: string };
  runs: RunRecord[];
  history: HistoryEntry[];
}

/** What a step's activity is given: the task without its past. */
export type Assignment = Omit<Task, 'runs' | 'history'>;

export const NO_STREAKS: Task['streaks'] = { failed: 0, killed: 0 };

/** Whenever a task goes back to its doer, all that let its last commit through is void. */
export const UNJUDGED = {
  awaitsAcceptance: undefined,
  items: undefined,
  concerns: [],
  cleared: undefined,
  approvals: [],
} satisfies Partial<Task>;

export const FRESH_ATTEMPT = {
  ...UNJUDGED,
  phase: { name: 'initial' },
  iteration: 0,
  forgivenIterations: 0,
  reviewCycles: 0,
  streaks: NO_STREAKS,
  hasCheckpoint: false,
  message: undefined,
  doerReport: undefined,
  findings: undefined,
  stalls: undefined,
  settledNotes: undefined,
  doerVendors: [],
  declared: [],
  receipts: [],
} satisfies Partial<Task>;

export const panelOf = (task: Assignment): Panel => ({
  doers: task.doerVendors,
  approvers: task.approvals.map(({ vendor }) => vendor),
});

export const createTask = (
  task: NewTask,
  origin: Pick<Task, 'sequence' | 'batch' | 'created'>,
): Task => ({
  ...task,
  ...origin,
  ...FRESH_ATTEMPT,
  step: 1,
  attempt: 1,
  reviewCyclesTotal: 0,
  impact: 'standard',
  worktree: 'none',
  savedRefs: [],
  notes: [],
  runs: [],
  history: [{ time: origin.created, event: 'created' }],
});

export const isTerminal = ({ phase }: Assignment): boolean =>
  ['merged', 'concluded', 'abandoned', 'superseded'].includes(phase.name);

/** Whether others can build on it. */
export const isDelivered = (phase?: Phase): boolean =>
  phase?.name === 'concluded' || (phase?.name === 'merged' && !phase.revertCommit);

export const isFinished = (task: Assignment): boolean =>
  isTerminal(task) && task.worktree === 'none';

export const isUnclaimed = (task: Assignment): boolean =>
  task.phase.name === 'initial' && task.iteration === 0 && task.attempt === 1;

/** Its dependencies decide when it starts. */
export const awaitsStart = (task: Assignment): boolean =>
  isUnclaimed(task) || (task.phase.name === 'initial' && Boolean(task.isRequeued));

export const usageOf = (task: Task): Usage => sumUsage(task.runs.map((run) => run.usage));

/** The state's public name: the pipeline's own, or one that all pipelines share. */
export function statusOf({ phase, pair, approvals }: Assignment): string {
  switch (phase.name) {
    case 'blocked':
    case 'merged':
    case 'abandoned':
    case 'superseded':
      return phase.name.toUpperCase();
    case 'concluded':
      return phase.status;
    case 'integration-failed':
      return 'INTEGRATION_FAILED';
    case 'reviewing':
      return pair.states[approvals.length ? 'reviewing-2' : 'reviewing'];
    default:
      return pair.states[phase.name];
  }
}

export const isSetAside = ({ phase }: Task): boolean =>
  phase.name === 'blocked' && Boolean(phase.isSetAside);

export const inOrder = (tasks: Iterable<Task>): Task[] =>
  [...new Set(tasks)].sort((a, b) => a.sequence - b.sequence);
