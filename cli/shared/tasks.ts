import { closest } from 'fastest-levenshtein';
import { liveWorker } from '../../adapters/project/worker-presence.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { shownText } from '../../adapters/store/texts.js';
import { shownWorktree } from '../../adapters/store/work-folder.js';
import { agentOf } from '../../domain/board/agents.js';
import { taskRow, type TaskRow } from '../../domain/board/row.js';
import { notFoundError } from '../../domain/engine/errors.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import type { Task } from '../../domain/engine/task/task.js';
import { listSome } from '../../domain/engine/text.js';
import type { Place } from './base.js';

/** By its id, or by a start of it that no other task has. */
export function taskNamed(ledger: Ledger, id: string): Task {
  const exact = ledger.task(id);
  if (exact) return exact;
  const ids = ledger.ids();
  const [first, ...others] = ids.filter((each) => id && each.startsWith(id));
  const task = first && !others.length && ledger.task(first);
  if (task) return task;
  if (first)
    throw notFoundError(
      `There is no task ${JSON.stringify(id)}, and several start so: ${listSome([first, ...others])}. Type more of it.`,
    );
  const hint = ids.length
    ? `Did you mean ${closest(id, ids)}? liza get tasks lists them all.`
    : 'The board is empty; add one with liza add-task.';
  throw notFoundError(`There is no task ${JSON.stringify(id)}. ${hint}`);
}

export const rowOf = (ledger: Ledger, task: Task, record?: ProjectRecord): TaskRow =>
  taskRow(task, (text) => shownText(ledger.project, text), {
    agent: agentOf(task, record)?.id,
    worktree: shownWorktree(ledger.project, task),
  });

export const NO_WORKER = 'No worker is running, so this is the board as it was last exported.';

export async function sayIfNoWorker({ project, ledger, say }: Place): Promise<void> {
  if (ledger.record() && !(await liveWorker(project))) say(NO_WORKER);
}

export const NO_ANSWER = 'The worker gave no answer, so this is the board as it was last stored.';
