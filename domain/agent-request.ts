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

/** A request that ends the agent's turn. A run has at most one. */
export type ClosingRequest =
  | { command: 'submit-for-review' }
  | {
      command: 'submit-verdict';
      verdict: 'APPROVED' | 'REJECTED';
      /** The full hash, equal to the commit that the run was given. */
      reviewCommit: string;
      reason?: string;
      impact?: Impact;
    }
  | { command: 'mark-blocked'; reason: string; questions: string[] }
  | { command: 'handoff'; summary: string; nextStep: string };

export type AgentRequest =
  | ClosingRequest
  | ({ command: 'write-checkpoint' } & Checkpoint)
  | { command: 'set-task-output'; output: unknown[] };

/** Who is at the other end of a mailbox. It comes from the run's record, never from a request. */
export interface Caller {
  task: string;
  role: string;
  roleType: 'doer' | 'reviewer';
  reviewCommit?: string;
}

export interface JournalEntry {
  id: string;
  time: string;
  request: AgentRequest;
}

export const isClosing = (request: AgentRequest): request is ClosingRequest =>
  request.command !== 'write-checkpoint' && request.command !== 'set-task-output';

/** The last one, because a reviewer may follow its approval with a rejection. */
export const closingRequest = (entries: JournalEntry[]): ClosingRequest | undefined =>
  entries.map(({ request }) => request).findLast(isClosing);

export const MAX_REQUEST_BYTES = 1024 * 1024;
