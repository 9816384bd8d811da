import { isWorking, type ProjectRecord } from '../project/project.js';
import { deadDependencies, unmetDependencies, type FindTask } from '../schedule.js';
import { nextStep, type StepKind } from '../task/step.js';
import { isUnclaimed, type Task } from '../task/task.js';
import { listSome, previewOf } from '../text.js';

/** What an unfinished task is doing, or why it is not. */
export interface Standing {
  state: 'working' | 'waiting' | 'needs-person';
  reason: string;
  /** The command that ends the wait. */
  next?: string;
}

export interface Circumstances {
  record?: ProjectRecord;
  hasWorker: boolean;
  find: FindTask;
}

export const DOING: Record<StepKind, string> = {
  claim: 'its worktree is being set up',
  doer: 'the doer is at work',
  commit: 'its work is being committed',
  check: 'it is going through the gates',
  review: 'the reviewer is at work',
  merge: 'it is in the merge queue',
  retire: 'its worktree is being put away',
  'back-off': 'it waits for its provider',
};

const waiting = (reason: string, next: string): Standing => ({ state: 'waiting', reason, next });

export function standingOf(task: Task, { record, hasWorker, find }: Circumstances): Standing {
  const { id, phase } = task;
  if (phase.name === 'blocked') {
    const reason = [previewOf(phase.reason), ...phase.questions].join('\n');
    const next = phase.awaitsApproval
      ? `liza diff ${id}, then liza approve ${id} or liza reject ${id} --reason "…"`
      : `liza unblock-task ${id} --reason "…"`;
    return { state: 'needs-person', reason, next };
  }
  const dead = isUnclaimed(task) ? deadDependencies(task, find) : [];
  if (dead.length) {
    return {
      state: 'needs-person',
      reason: `It depends on ${listSome(dead)}, which will never be merged or was reverted.`,
      next: `liza unblock-task ${id} to go on without, or liza cancel-task ${id}`,
    };
  }
  const unmet = isUnclaimed(task) ? unmetDependencies(task, find) : [];
  if (unmet.length) return waiting(`it depends on ${listSome(unmet)}`, `liza get ${unmet[0]}`);

  if (!record || record.mode === 'idle') return waiting('the project is not running', 'liza run');
  if (!hasWorker) return waiting('no worker is running', 'liza run');

  const step = nextStep(task) ?? 'retire';
  const open = record.tasks.find(({ brief }) => brief.id === id);
  const working: Standing = { state: 'working', reason: DOING[step] };
  if ((open && isWorking(open)) || step === 'commit' || step === 'retire') return working;
  if (record.mode !== 'running') return waiting(`the project is ${record.mode}`, 'liza resume');

  const hold = record.holds.find((one) =>
    step === 'merge' ? one.kind !== 'budget' : one.reason !== record.queueHold?.reason,
  );
  if (hold && !(hold.isFixable && task.fixesBase))
    return waiting(`the project is held (${hold.kind})`, hold.next);
  if (record.sync) return waiting('the base is being synced and checked', 'liza stop');
  if (task.retry) {
    const reason = `its provider is unavailable until ${task.retry.at}: ${task.retry.reason}`;
    return waiting(reason, `liza recover-task ${id}`);
  }
  if (step === 'merge' || open?.slot) return working;
  const reason = `it needs one of the ${record.limits.maxAgents} agent slots`;
  return waiting(reason, 'raise max_agents in .liza/config.yaml, then liza resume');
}
