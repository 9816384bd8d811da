import { shareLeft } from '../budget/task-budget.js';
import type { Size } from '../../scheduling/routing.js';
import type { Text } from '../text.js';
import type { Moment } from './events.js';
import { log, refuse, tell } from './moves.js';
import type { RunOutcome } from './run.js';
import type { Task } from './task.js';

export const MAX_FORKED = 8;

export interface Offshoot {
  desc: string;
  done: string;
  scope?: string;
  size?: Size;
}

/** The subtasks that a doer waits for. */
export interface Fork {
  step: number;
  /** The JSON of its offshoots. */
  subtasks: Text;
  /** Whether they may recall the parent's runs. A delegate starts from its own text alone. */
  sharesContext: boolean;
  /** The part of a task's budget that each of them gets. */
  shareEach: number;
}

/** What is left of the task's budget is split evenly between it and its subtasks. */
export function afterFork(
  task: Task,
  outcome: Extract<RunOutcome, { type: 'forked' }>,
  now: Moment,
): Task {
  const { subtasks, count, sharesContext } = outcome;
  const shareEach = shareLeft(task, now.limits.budget) / (count + 1);
  const fork = { step: task.step, subtasks, sharesContext, shareEach };
  const share = (task.share ?? 1) - count * shareEach;
  return log(
    { ...task, fork, share, phase: { name: 'executing' } },
    { time: now.time, event: 'forked' },
  );
}

/** The doer goes on where it was, with the subtasks' work and what they left of the budget. */
export function rejoin(
  task: Task,
  { report, refund }: { report: Text; refund: number },
  { time }: Moment,
): Task {
  if (!task.fork || task.phase.name === 'blocked') return refuse(task, 'take its subtasks back');
  const next: Task = {
    ...tell(task, { kind: 'subtasks-ended', text: report }),
    ...{ fork: undefined, hasForked: true, phase: { name: 'initial' } },
    share: Math.min(1, (task.share ?? 1) + refund),
    forgivenIterations: task.forgivenIterations + 1,
  };
  return log(next, { time, event: 'rejoined' });
}
