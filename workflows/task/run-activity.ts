import type { Grant } from '../../domain/engine/project/project.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import type { StepKind } from '../../domain/engine/task/step.js';
import type { Assignment } from '../../domain/engine/task/task.js';
import { shortHash } from '../../domain/engine/text.js';
import { faultOf, type ActivityProxies } from '../shared/activities.js';

export async function runActivity(
  { mayFail }: ActivityProxies,
  kind: StepKind,
  task: Assignment,
  { slot, extraSlot, funds }: Pick<Grant, 'slot' | 'extraSlot' | 'funds'>,
): Promise<StepEvent> {
  const input = { task, slot, extraSlot, funds };
  const { doer, reviewer } = task.pair;
  const commit = shortHash(task.reviewCommit ?? '');
  try {
    switch (kind) {
      case 'claim':
        return await mayFail(`Prepare iteration ${task.iteration + 1}`).claimTask(input);
      case 'doer':
        return await mayFail(`${doer.name} works, iteration ${task.iteration}`).runAgent(input);
      case 'commit':
        return await mayFail('Commit the submission').commitSubmission(input);
      case 'check':
        return await mayFail(`Run the checks on ${commit}`).checkSubmission(input);
      case 'tester':
        return await mayFail('A tester writes acceptance tests').runAgent(input);
      case 'accept':
        return await mayFail(`Run the acceptance tests on ${commit}`).runAcceptance(input);
      case 'review':
        return await mayFail(`${reviewer.name} reviews ${commit}`).runAgent(input);
      default:
        return await mayFail('Save unmerged work, remove the worktree').retireTask(input);
    }
  } catch (error) {
    const reason = faultOf(error);
    if (kind === 'retire') return { type: 'retired', keptWorktree: reason };
    // A step with no funds runs no agent.
    if (!funds) return { type: 'faulted', reason };
    const { id, sequence, step } = task;
    const settling = mayFail('Charge the run').settleRun({ id, sequence, step });
    return {
      type: 'faulted',
      reason,
      run: await settling.catch((fault: unknown) => void faultOf(fault)),
    };
  }
}
