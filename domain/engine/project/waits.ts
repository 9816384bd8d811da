import type { PullWait } from '../../pulls/delivery.js';
import type { Hold } from '../merge.js';
import { SPRINT_ANALYZER } from '../task/orchestration.js';
import { isPaid, nextStep, type StepKind } from '../task/step.js';
import { submitByHand, takenOverBy } from '../task/take-over.js';
import { awaitsStart, type Task } from '../task/task.js';
import { listSome, previewForPerson } from '../text.js';
import { fundsFor, fundsUnderWay } from './account.js';
import { waitForHost } from './host-words.js';
import { slotsAway } from './hosts.js';
import { isWorking, type ProjectRecord } from './project.js';
import { deadDependencies, type FindTask, unmetDependencies } from './schedule.js';
import type { Phase } from '../task/task.js';

/** What an unfinished task is doing, or why it is not. */
export interface TaskStanding {
  state: 'working' | 'waiting' | 'needs-person';
  reason: string;
  /** The command that ends the wait. */
  next?: string;
}

export interface WaitContext {
  record?: ProjectRecord;
  hasWorker: boolean;
  find: FindTask;
  /** What the orchestrator, or a person, made of the task's being blocked. */
  assessment?: { time: string; note: string; by?: string };
  pullWait?: PullWait;
  /** The task under way that it would conflict with. */
  rival?: { id: string; file: string };
}

export const DOING: Record<StepKind, string> = {
  claim: 'its worktree is being set up',
  doer: 'the doer is at work',
  commit: 'its work is being committed',
  check: 'it is going through the gates',
  tester: 'the tester is at work',
  accept: 'its acceptance tests are running',
  review: 'the reviewer is at work',
  merge: 'it is in the merge queue',
  deliver: 'it is being pushed',
  retire: 'its worktree is being put away',
  'back-off': 'it waits for its provider',
};

const waiting = (reason: string, next: string): TaskStanding => ({
  state: 'waiting',
  reason,
  next,
});

function wayOutOf(id: string, block: Extract<Phase, { name: 'blocked' }>): string {
  const tell = `liza tell ${id} "…"`;
  if (block.isOverBudget) return 'liza budget';
  if (block.mayBeDone) return `liza approve ${id} if it is done already, or ${tell}`;
  if (block.awaitsApproval) return `liza diff ${id}, then liza approve ${id} or ${tell}`;
  if (block.spec) return 'liza accept-spec-change';
  // A message sends submitted work back to its doer, which a fault of the machine does not call for.
  return block.cause || !('commit' in block.resume) ? tell : `liza unblock-task ${id}`;
}

export function standingOf(
  task: Task,
  { record, hasWorker, find, assessment, pullWait, rival }: WaitContext,
): TaskStanding {
  const { id, phase } = task;
  const person = takenOverBy(task);
  if (person !== undefined) {
    const next = `exit that terminal. If it is gone: liza takeover ${id}, or ${submitByHand(id)}`;
    return { state: 'needs-person', reason: `${person} has taken it over.`, next };
  }
  if (phase.name === 'blocked') {
    const since = task.history.findLast(({ event }) => event === 'blocked')?.time ?? '';
    const advice =
      assessment && assessment.time > since
        ? [`${assessment.by ?? 'The orchestrator'}: ${assessment.note}`]
        : [];
    const reason = [previewForPerson(phase.reason), ...phase.questions, ...advice].join('\n');
    return { state: 'needs-person', reason, next: wayOutOf(id, phase) };
  }
  if (task.fork)
    return waiting(
      'it waits for its subtasks',
      `liza cancel-task ${id}-sub-N to go on without one`,
    );
  const dead = awaitsStart(task) ? deadDependencies(task, find) : [];
  if (dead.length) {
    return {
      state: 'needs-person',
      reason: `It depends on ${listSome(dead)}, which will never be merged or was reverted.`,
      next: `liza unblock-task ${id} to go on without, or liza cancel-task ${id}`,
    };
  }
  const unmet = awaitsStart(task) ? unmetDependencies(task, find) : [];
  if (unmet.length) return waiting(`it depends on ${listSome(unmet)}`, `liza get ${unmet[0]}`);

  if (!record || record.mode === 'idle') return waiting('the project is not running', 'liza run');
  if (!hasWorker) return waiting('no worker is running', 'liza run');

  const step = nextStep(task) ?? 'retire';
  const open = record.tasks.find(({ summary }) => summary.id === id);
  const hostWait = open && waitForHost(record, open);
  if (hostWait) return hostWait;
  const beside = open?.tester && step !== 'tester' ? `, and ${DOING.tester}` : '';
  const working: TaskStanding = { state: 'working', reason: DOING[step] + beside };
  if (open?.tester && step === 'tester') return working;
  if ((open && isWorking(open)) || step === 'commit' || step === 'retire') return working;
  if (record.mode !== 'running') return waiting(`the project is ${record.mode}`, 'liza resume');

  const isIdle = (one: Hold): boolean => one.kind === 'checkpoint' && !record.pipeline?.parks;
  const isLanding = step === 'merge' || step === 'deliver';
  const stopsStep = ({ kind, reason }: Hold): boolean =>
    kind === 'budget' || kind === 'login'
      ? !isLanding && step !== 'check'
      : isLanding || reason !== record.queueHold?.reason;
  const hold = record.holds.find((one) => !isIdle(one) && stopsStep(one));
  if (hold && !(hold.isFixable && task.fixesBase))
    return waiting(`the project is held (${hold.kind})`, hold.next);
  if (record.sync) return waiting('the base is being synced and checked', 'liza stop');
  if (step === 'deliver') {
    if (!pullWait) return working;
    const { reason, next, needsPerson } = pullWait;
    return { state: needsPerson ? 'needs-person' : 'waiting', reason, next };
  }
  if (task.retry) {
    const what =
      task.delivery && nextStep({ ...task, retry: undefined }) === 'claim' ? 'remote' : 'provider';
    const reason = `its ${what} is unavailable until ${task.retry.at}: ${task.retry.reason}`;
    return waiting(reason, `liza recover-task ${id}`);
  }
  if (rival && !open)
    return waiting(`it would conflict with ${rival.id} in ${rival.file}`, `liza get ${rival.id}`);
  const analyzer = record.tasks.find(
    ({ summary }) => summary.role?.name === SPRINT_ANALYZER && summary.next,
  );
  if (analyzer && !open)
    return waiting(
      "it waits for the last sprint's lessons",
      `liza cancel-task ${analyzer.summary.id}`,
    );
  const { name, most } = open?.summary.role ?? {};
  if (most && isPaid(step))
    return waiting(`${name} has max-instances ${most}`, 'raise that in .liza/pipeline.yaml');
  if (isPaid(step) && !fundsFor(record, step, fundsUnderWay(record))) {
    return waiting('the runs under way have reserved the rest of the budget', 'liza budget');
  }
  if (step === 'merge' || open?.slot) return working;
  const slots = record.limits.maxAgents + slotsAway(record);
  const inUse = record.tasks.flatMap(({ slot, tester }) => [slot, tester].filter(Boolean));
  const isRoom = slots > 1 && inUse.length < slots;
  if (isRoom) return waiting('it is about to start', 'liza logs -f');
  const reason = `it needs one of the ${slots} agent slots`;
  return waiting(reason, 'raise max_agents in .liza/config.yaml, then liza resume');
}
