import type { Impact } from './agent-request.js';

export type RoleType = 'doer' | 'reviewer' | 'orchestrator';

export interface Role {
  name: string;
  displayName: string;
  description?: string;
  executionMs?: number;
}

export type PairPhase =
  'initial' | 'executing' | 'submitted' | 'reviewing' | 'approved' | 'rejected';

export interface ReviewPolicy {
  quorum: number;
  diversity?: 'preferred' | 'required';
}

/** What a task needs to know of the pipeline. A task keeps the copy that it was added with. */
export interface RolePair {
  name: string;
  doer: Role;
  reviewer: Role;
  states: Record<PairPhase | 'partially-approved' | 'reviewing-2', string>;
  policy: Record<Impact, ReviewPolicy>;
}
