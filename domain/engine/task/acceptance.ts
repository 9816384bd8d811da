import type { Text } from '../text.js';
import type { Moment, StepEvent } from './events.js';
import { log, sendBack } from './moves.js';
import { repeatsItself, weighProgress } from './progress.js';
import type { Conversation } from './run.js';
import type { Task } from './task.js';

/** What came of a task's one tester. */
export interface Acceptance {
  /** The JSON of its test files, by path. No doer may be shown it. */
  tests?: Text;
  /** Why there are none. */
  lack?: Text;
  /** The JSON of the criteria, each with the test that shows it. */
  criteria?: Text;
  /** They were written beside the doer, with no sight of its signatures. */
  isEarly?: true;
  /** They have been seen to fail on the base. */
  isProven?: true;
  /** The name of each test that has ever failed. T1 is the first. */
  failed?: string[];
  /** For the first review to go on with. */
  conversation?: Conversation;
}

/** The tests are run next. A tester that gets nowhere holds no task up. */
export function afterTester(
  task: Task,
  acceptance: Acceptance,
  { agent, time }: { agent?: string; time: string },
): Task {
  const phase = { name: 'reviewing', commit: task.reviewCommit ?? '' } as const;
  const event = acceptance.tests ? 'tests_submitted' : 'tests_not_written';
  return log({ ...task, phase, acceptance }, { time, event, agent, reason: acceptance.lack });
}

/** Where it is the tester's turn, what it wrote beside the doer stands for its run. */
export function takeEarlyTests({ earlyTests, ...task }: Task, time: string): Task {
  if (!earlyTests) return task;
  if (task.phase.name !== 'reviewing' || !task.awaitsAcceptance) return { ...task, earlyTests };
  const agent = task.runs.findLast(({ roleType }) => roleType === 'tester')?.agent;
  return afterTester(task, earlyTests, { agent, time });
}

export function afterAcceptance(
  before: Task,
  { acceptance, receipts, report, items, commit }: StepEvent & { type: 'accepted' },
  now: Moment,
): Task {
  const { time } = now;
  if (!acceptance) {
    const reason = 'They were written beside the doer, and call what it did not build.';
    return log({ ...before, acceptance }, { time, event: 'tests_discarded', reason });
  }
  const task: Task = { ...before, acceptance, receipts, awaitsAcceptance: undefined };
  if (report) {
    const failed = log(task, { time, event: 'acceptance_failed', commit, reason: report });
    const back = sendBack(failed, 'rejected', { kind: 'acceptance', text: report }, now);
    return weighProgress(back, repeatsItself(before), now);
  }
  const next: Task = { ...task, items, reviewCommit: commit, phase: { name: 'reviewing', commit } };
  return commit === before.reviewCommit ? next : log(next, { time, event: 'tests_added', commit });
}
