export interface Checkpoint {
  intent: string;
  validationPlan: string;
  filesToModify?: string[];
  assumptions?: string[];
  risks?: string;
  tddNotRequired?: string;
  impact?: Impact;
  scopeExtensions?: { file: string; justification: string }[];
}

export type Impact = 'standard' | 'significant' | 'architecture';

export interface Answer {
  criterion: number;
  evidence: string;
}

export interface ReviewFinding {
  file: string;
  line: number;
  text: string;
}

export interface Verdict {
  verdict: 'APPROVED' | 'REJECTED';
  reason?: string;
  met: Answer[];
  unmet: Answer[];
  findings: ReviewFinding[];
  /** The numbers of the declared items that the reviewer accepts. */
  accepted: number[];
}

/** A request that ends the agent's turn. A run has at most one. */
export type ClosingRequest =
  | { command: 'submit-for-review' }
  /** `reviewCommit` is the full hash, equal to the commit that the run was given. */
  | ({ command: 'submit-verdict'; reviewCommit: string; impact?: Impact } & Verdict)
  | { command: 'mark-blocked'; reason: string; questions: string[] }
  | { command: 'handoff'; summary: string; nextStep: string };

export type AgentRequest =
  | ClosingRequest
  | ({ command: 'write-checkpoint' } & Checkpoint)
  | { command: 'declare'; subject: string; reason: string }
  | { command: 'set-task-output'; output: unknown[] };

/** Who is at the other end of a mailbox. It comes from the run's record, never from a request. */
export interface Caller {
  task: string;
  role: string;
  roleType: 'doer' | 'reviewer';
  reviewCommit?: string;
  /** No earlier run of this attempt has written a checkpoint. */
  needsCheckpoint?: boolean;
  /** How many criteria and declared items a reviewer has to answer. */
  criteria?: number;
  items?: number;
}

export interface JournalEntry {
  id: string;
  time: string;
  request: AgentRequest;
}

export const isClosing = (request: AgentRequest): request is ClosingRequest =>
  !['write-checkpoint', 'declare', 'set-task-output'].includes(request.command);

/** The last one, because a reviewer may follow its approval with a rejection. */
export const closingRequest = (entries: JournalEntry[]): ClosingRequest | undefined =>
  entries.map(({ request }) => request).findLast(isClosing);

export const MAX_REQUEST_BYTES = 1024 * 1024;
