import { hasRoomAgain } from '../../domain/engine/budget/task-budget.js';
import type { Limits } from '../../domain/engine/budget/limits.js';
import { taskWorkflowId } from '../../domain/engine/names.js';
import { commandUpdate, openTaskUpdate } from '../../workflows/shared/messages.js';
import type { Session } from './session.js';

/** Lets the tasks go on for which these limits have lifted the budget that blocked them. */
export async function releaseFromBudget(session: Session, limits: Limits): Promise<void> {
  const tasks = session.ledger.openTasks().filter((task) => hasRoomAgain(task, limits.budget));
  for (const { id } of tasks) {
    // The limits go first, or a running project would grant the next run under the old ones.
    const { open } = await session.update(openTaskUpdate, { id, limits });
    const workflow = taskWorkflowId(session.project, id);
    if (open) await session.update(commandUpdate, { type: 'budget-raised' }, workflow);
  }
}
