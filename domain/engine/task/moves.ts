import { count, previewForPerson, type Text } from '../text.js';
import { IllegalTransition, type Moment } from './events.js';
import {
  UNJUDGED,
  type Phase,
  type HistoryEntry,
  type Note,
  type Task,
  type WorkingPhase,
} from './task.js';
import { stateWordsOf } from './state-words.js';

export const log = (task: Task, entry: HistoryEntry): Task => ({
  ...task,
  history: [...task.history, entry],
});

const CHANGES_THE_TASK: Note['kind'][] = ['guidance', 'edited', 'spec-changed'];

/** Tests that wait for their turn were written without this note. */
export const tell = (task: Task, note: Note): Task => ({
  ...task,
  notes: [...task.notes, note],
  ...(task.earlyTests && CHANGES_THE_TASK.includes(note.kind) && { earlyTests: undefined }),
});

export function refuse(task: Task, action: string): never {
  throw new IllegalTransition(`Task ${task.id} is ${stateWordsOf(task)}, so it cannot ${action}.`);
}

function workingPhaseOf(task: Task): WorkingPhase {
  const { phase } = task;
  switch (phase.name) {
    case 'blocked':
      return phase.resume;
    case 'merged':
    case 'concluded':
    case 'abandoned':
    case 'superseded':
      return refuse(task, 'be blocked');
    default:
      return phase;
  }
}

type BlockDetails = Partial<
  Omit<Extract<Phase, { name: 'blocked' }>, 'name' | 'reason' | 'resume'>
>;

/** Once unblocked, the task goes on from the phase that it has now. */
export const block = (task: Task, reason: Text, now: Moment, details: BlockDetails = {}): Task =>
  log(
    {
      ...task,
      phase: { name: 'blocked', reason, questions: [], ...details, resume: workingPhaseOf(task) },
    },
    { time: now.time, event: 'blocked', reason },
  );

export const conclude = (task: Task, status: string, { time }: Moment): Task =>
  log(
    {
      ...task,
      phase: { name: 'concluded', status },
      worktree: task.worktree === 'none' ? 'none' : 'to-retire',
    },
    { time, event: 'concluded' },
  );

/** Hands the task to its doer for another iteration, if the limits allow one. */
export function sendBack(
  task: Task,
  name: 'initial' | 'rejected' | 'integration-failed',
  note: Note,
  now: Moment,
): Task {
  // What the doer said has reached no reviewer yet.
  const doerReport = ['checks', 'acceptance'].includes(note.kind) ? task.doerReport : undefined;
  const next: Task = { ...tell(task, note), ...UNJUDGED, doerReport, phase: { name } };
  const isPersonsAlone = task.iteration === 1 && task.attempt === 1;
  if (task.handIn && !task.handIn.mayFix && isPersonsAlone) {
    const ways =
      'Mend your work and run liza review again, or unblock the task to pay a doer for it.';
    return block(next, `${previewForPerson(note.text)}\n${ways}`, now);
  }
  const iterations = task.iteration - task.forgivenIterations;
  if (task.reviewCycles >= now.limits.maxReviewCycles) {
    return block(next, `Rejected ${count(task.reviewCycles, 'time')} (max_review_cycles).`, now, {
      cause: 'exhausted',
    });
  }
  if (iterations >= now.limits.maxCoderIterations) {
    const reason = `Not merged after ${count(iterations, 'iteration')} (max_coder_iterations).`;
    return block(next, reason, now, { cause: 'exhausted' });
  }
  return next;
}
