import { WorkflowNotFoundError } from '@temporalio/client';
import { saveSettings } from '../../adapters/records/settings.js';
import { settleAbandoned } from '../../adapters/runs/command-ledger.js';
import { whileAlone } from '../../adapters/runs/takeover-presence.js';
import { storeText } from '../../adapters/store/texts.js';
import { worktreeOf } from '../../adapters/store/work-folder.js';
import { agentsOf } from '../../domain/board/agents.js';
import { takeoverSpendOf } from '../../domain/budget/command-runs.js';
import { limitsOf } from '../../domain/engine/budget/limits.js';
import { notFoundError, validationError } from '../../domain/engine/errors.js';
import { taskWorkflowId } from '../../domain/engine/names.js';
import { IllegalTransition, type TaskCommand } from '../../domain/engine/task/events.js';
import { isTakeoverCommand, takenOverBy } from '../../domain/engine/task/take-over.js';
import { type Task } from '../../domain/engine/task/task.js';
import { transition } from '../../domain/engine/task/transition.js';
import { previewOf, type Text } from '../../domain/engine/text.js';
import { commandUpdate, openTaskUpdate } from '../../workflows/shared/messages.js';
import type { Outcome, Place } from '../shared/base.js';
import { rowOf, taskNamed } from '../shared/tasks.js';
import { Session } from './session.js';
import { settingsForRun, start } from './starting.js';
import { stateWordsOf } from '../../domain/engine/task/state-words.js';

export const reasonText = (place: Place, reason = 'No reason given.'): Promise<Text> =>
  storeText(place.project, reason);

/** Applies the workflow's rule to the task's record, as for a finished task, which has none to ask. */
export function assertAllowed(
  { ledger }: Pick<Place, 'ledger'>,
  task: Task,
  command: TaskCommand,
): void {
  const limits = ledger.record()?.limits;
  try {
    if (limits) transition(task, command, { time: task.created, limits });
  } catch (error) {
    throw error instanceof IllegalTransition ? validationError(error.message) : error;
  }
}

/** The task's own budget must know what was spent, also where the takeover's command was killed. */
async function withTakeoverSpend(
  { ledger }: Session,
  task: Task,
  command: TaskCommand,
): Promise<TaskCommand> {
  if (command.type !== 'end-takeover') return command;
  await settleAbandoned(ledger);
  return { ...command, spent: takeoverSpendOf(task, ledger.commandLedger().runs) };
}

/** Gives a task a command, and returns the task as it is once the command has taken effect. */
export async function order(session: Session, id: string, given: TaskCommand): Promise<Task> {
  const known = session.ledger.task(id);
  const command = known ? await withTakeoverSpend(session, known, given) : given;
  // A takeover whose terminal is gone stands in nobody's way.
  if (known && takenOverBy(known) !== undefined && !isTakeoverCommand(command)) {
    await whileAlone(session.project, id, () =>
      order(session, id, { type: 'end-takeover', then: 'hold' }),
    );
  }
  // A task that is under way or blocked has its workflow. Any other gets one first.
  let hasWorkflow = session.ledger.record()?.tasks.some(({ summary }) => summary.id === id);
  for (; ; hasWorkflow = false) {
    if (!hasWorkflow && !(await session.update(openTaskUpdate, { id })).open) {
      const task = taskNamed(session.ledger, id);
      assertAllowed(session, task, command);
      return task;
    }
    try {
      return await session.update(commandUpdate, command, taskWorkflowId(session.project, id));
    } catch (error) {
      // The task has just finished, or its workflow was ended from outside.
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    }
  }
}

/** The same for a command that puts a task back to work, under the config as it is now. */
export async function orderToGoOn(
  place: Place,
  id: string,
  command: TaskCommand,
): Promise<Outcome> {
  const settings = await settingsForRun(place);
  const session = await Session.open(place, { forAgents: true });
  await saveSettings(session.project, settings);
  await session.update(openTaskUpdate, { id, limits: limitsOf(settings.config) });
  const task = await order(session, id, command);
  const record = session.ledger.record();
  // The last run ended only for want of this.
  if (record?.mode === 'idle' && record.run) {
    await start(session, settings, { ...record.run, accept: false });
  }
  return orderOutcome(place, task, 'liza run');
}

/** The same for the task of an agent. One that has ended already needs nothing. */
export async function orderAgent(
  place: Place,
  agent: string,
  command: TaskCommand,
): Promise<Outcome> {
  const { ledger } = place;
  const record = ledger.record();
  const task = ledger
    .openTasks()
    .find((open) => agentsOf(open, record).some(({ id }) => id === agent));
  if (task) return orderOutcome(place, await order(await Session.open(place), task.id, command));
  if (ledger.allTasks().some(({ history }) => history.some((entry) => entry.agent === agent))) {
    return { result: { agent, running: false }, text: `${agent} is not running.` };
  }
  const message = `There is no agent ${JSON.stringify(agent)}. liza get agents lists them.`;
  throw notFoundError(message);
}

export function orderOutcome({ ledger }: Place, task: Task, next?: string): Outcome {
  const { id, phase, savedRefs, keptWorktree } = task;
  const saved = savedRefs.at(-1);
  const lines = [
    `Task ${id} is ${stateWordsOf(task)}.`,
    phase.name === 'blocked' && previewOf(phase.reason),
    saved &&
      `Its work is saved under ${saved}. Get it back with: git branch rescued-${id} ${saved}`,
    keptWorktree && `Its worktree ${worktreeOf(ledger.project, id)} is kept: ${keptWorktree}`,
    // `orderToGoOn` may have started the project, which then spends before the next command.
    next && ledger.record()?.mode === 'running' && 'Liza goes on in the background.',
    next && `Next: ${next}`,
  ];
  return { result: rowOf(ledger, task), text: lines.filter(Boolean).join('\n') };
}

/** Gives the named task a command that takes a reason, and starts no agent. */
export async function orderWithReason(
  place: Place,
  name: string,
  type: 'cancel' | 'release' | 'set-aside',
  why?: string,
): Promise<Task> {
  const { id } = taskNamed(place.ledger, name);
  const reason = await reasonText(place, why);
  return order(await Session.open(place), id, { type, reason });
}
