import type { Text } from '../text.js';
import type { Moment, TaskCommand } from './events.js';
import { block, log, refuse, tell } from './moves.js';
import { isTerminal, isUnclaimed, NO_STREAKS, type Phase, type Task } from './task.js';

export function afterCommand(task: Task, command: TaskCommand, now: Moment): Task {
  const { phase } = task;
  const { time } = now;
  switch (command.type) {
    case 'cancel':
      return close(task, { name: 'abandoned', reason: command.reason }, time);
    case 'supersede':
      return close(task, { name: 'superseded', reason: command.reason, by: command.by }, time);
    case 'unblock':
      return unblock(task, command, time);
    case 'drop-dependencies': {
      if (!isUnclaimed(task)) return refuse(task, 'lose a dependency');
      const dependsOn = task.dependsOn.filter((id) => !command.ids.includes(id));
      const reason = `No longer waits for ${command.ids.join(', ')}.`;
      return log({ ...task, dependsOn }, { time, event: 'dependencies_rewritten', reason });
    }
    case 'recover':
      if (isTerminal(task)) return refuse(task, 'be recovered');
      if (command.fresh) return newAttempt(task, command.reason, time);
      if (phase.name === 'blocked') return unblock(task, { newIteration: false }, time);
      return log(task, { time, event: 'recovered', reason: command.reason });
    case 'release': {
      const entry = { time, reason: command.reason };
      if (phase.name === 'reviewing') {
        const fresh: Task = { ...task, phase: { name: 'reviewing', commit: phase.commit } };
        return log(fresh, { ...entry, event: 'review_claim_released' });
      }
      if (phase.name !== 'executing') return task;
      return log({ ...task, conversation: undefined }, { ...entry, event: 'doer_claim_released' });
    }
    case 'halt':
      if (isTerminal(task) || phase.name === 'blocked') return task;
      return block(task, 'Its workflow was ended from outside Liza. Its work is kept.', now);
  }
}

function close(
  task: Task,
  phase: Extract<Phase, { name: 'abandoned' | 'superseded' }>,
  time: string,
): Task {
  if (task.phase.name === phase.name) return task;
  if (isTerminal(task)) return refuse(task, `be ${phase.name}`);
  // Even an unclaimed task may own a worktree, if its set-up was stopped or failed.
  return log(
    { ...task, phase, worktree: 'to-retire', approval: undefined },
    { time, event: phase.name, reason: phase.reason },
  );
}

function unblock(
  task: Task,
  { guidance, newIteration }: { guidance?: Text; newIteration: boolean },
  time: string,
): Task {
  if (task.phase.name !== 'blocked') return refuse(task, 'be unblocked');
  const { resume } = task.phase;
  const backToDoer = newIteration && resume.name !== 'integration-failed';
  const next: Task = {
    ...task,
    phase: backToDoer ? { name: 'initial' } : resume,
    approval: backToDoer ? undefined : task.approval,
    forgivenIterations: task.iteration,
    reviewCycles: 0,
    streaks: NO_STREAKS,
  };
  return log(guidance ? tell(next, { kind: 'guidance', text: guidance }) : next, {
    time,
    event: 'unblocked',
    reason: guidance,
  });
}

function newAttempt(task: Task, reason: Text, time: string): Task {
  if (task.phase.name === 'initial' && task.iteration === 0) return task;
  return log(
    {
      ...task,
      phase: { name: 'initial' },
      worktree: 'to-retire',
      attempt: task.attempt + 1,
      iteration: 0,
      forgivenIterations: 0,
      reviewCycles: 0,
      streaks: NO_STREAKS,
      baseCommit: undefined,
      reviewCommit: undefined,
      approval: undefined,
      conversation: undefined,
      output: undefined,
      receipts: [],
      notes: task.notes.filter((note) => note.kind === 'guidance'),
    },
    { time, event: 'new_attempt', reason },
  );
}
