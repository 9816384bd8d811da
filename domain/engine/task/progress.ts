import type { Moment } from './events.js';
import { block } from './moves.js';
import type { Task } from './task.js';

const STALLS_TO_ESCALATE = 2;
const STALLS_TO_BLOCK = 4;

/** Whether its last submission is a change that was sent back before. */
export function repeatsItself({ history }: Task): boolean {
  const submissions = history.filter(({ event }) => event === 'submitted_for_review');
  const diff = submissions.pop()?.diff;
  return diff !== undefined && submissions.some((earlier) => earlier.diff === diff);
}

/**
 * For a task that has just been sent back. A conversation that gets nowhere makes way for a fresh
 * one, and if that gets nowhere too, the task stops and the others go on.
 */
export function weighProgress(task: Task, isStalled: boolean, now: Moment): Task {
  const stalls = isStalled ? (task.stalls ?? 0) + 1 : undefined;
  const next = { ...task, stalls };
  if (task.phase.name === 'blocked') return next;
  if (stalls === STALLS_TO_ESCALATE)
    return { ...next, conversation: undefined, escalations: (task.escalations ?? 0) + 1 };
  if (stalls !== STALLS_TO_BLOCK) return next;
  const reason = `It has come no further in ${stalls} rounds, with two conversations.`;
  return block(next, reason, now, { cause: 'exhausted' });
}
