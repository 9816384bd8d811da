import type { Size } from '../scheduling/routing.js';

/** One entry of a task's `output[]`, under upstream's keys. Other keys are kept and not read. */
export interface Subtask {
  desc: string;
  done_when: string;
  scope: string;
  spec_ref?: string;
  epic_ref?: string;
  plan_ref?: string;
  arch_ref?: string;
  /** Places in the same list, from "0". */
  depends_on?: string[];
  /** Tasks that are on the board already. */
  task_depends_on?: string[];
  validation?: string[];
  size?: Size;
  coding_allocation?: boolean;
  /** Which of the parent's dependencies hand their children down as dependencies. */
  inherit_inputs?: { mode: 'all' | 'selected' | 'none'; tasks?: string[] };
}

export const DOCUMENT_REFS = ['epic_ref', 'plan_ref', 'arch_ref'] as const;

export type DocumentRefs = Partial<Record<(typeof DOCUMENT_REFS)[number], string>>;
