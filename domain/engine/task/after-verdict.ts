import type { Text } from '../text.js';
import type { Moment } from './events.js';
import { block, conclude, log, sendBack } from './moves.js';
import { isQuorate } from './review-policy.js';
import { type Approval, type Findings, panelOf, type Task } from './task.js';

/** The commit may merge once its concerns have been before a person. */
export function awaitPerson(task: Task, commit: string, now: Moment): Task {
  const approved: Task = { ...task, phase: { name: 'approved', commit } };
  const open = task.concerns.filter(({ kind }) => !task.cleared?.kinds.includes(kind));
  if (!open.length) return approved;
  const reason = `It needs a person's approval. ${open.map(({ detail }) => detail).join(' ')}`;
  return block(approved, reason, now, { awaitsApproval: true });
}

function statusUnmerged({ pair, output }: Task): string {
  if (!pair.cleanState) return 'MERGED';
  return output && output !== '[]' ? pair.states.approved : pair.cleanState;
}

export function afterApproval(before: Task, approval: Approval, now: Moment): Task {
  const { agent, commit, evidence: reason } = approval;
  const task: Task = { ...before, approvals: [...before.approvals, approval] };
  const entry = { time: now.time, agent, commit, reason };
  if (isQuorate(panelOf(task), task.pair.policy[task.impact])) {
    const settled = {
      settledNotes: task.notes.length,
      stalls: undefined,
      findings: task.findings && { ...task.findings, open: [] },
    };
    const approved = log({ ...task, ...settled }, { ...entry, event: 'approved' });
    return task.mergesNothing
      ? conclude(approved, statusUnmerged(task), now)
      : awaitPerson(approved, commit, now);
  }
  const partly: Task = { ...task, phase: { name: 'partially-approved', commit } };
  return log(partly, { ...entry, event: 'review_verdict_approved' });
}

/** A reviewer's or a person's. Either way, no earlier approval is left standing. */
export function afterRejection(
  task: Task,
  { agent, reason, findings = task.findings }: { agent: string; reason: Text; findings?: Findings },
  now: Moment,
): Task {
  const commit = task.reviewCommit;
  const rejected = log(
    { ...task, findings, rejectedCommit: commit, reviewCyclesTotal: task.reviewCyclesTotal + 1 },
    { time: now.time, event: 'rejected', agent, commit, reason },
  );
  return sendBack(rejected, 'rejected', { kind: 'review', text: reason }, now);
}

/** Whether a review has left open all that the one before it found. */
export function mendedNothing({ findings: before }: Task, now?: Findings): boolean {
  return Boolean(before?.open.length && before.open.every((id) => now?.open.includes(id)));
}
