import { closest } from 'fastest-levenshtein';
import { liveWorker } from '../../adapters/project/worker-presence.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { shownText } from '../../adapters/store/texts.js';
import { agentOf } from '../../domain/board/agents.js';
import { taskRow, type TaskRow } from '../../domain/board/row.js';
import { notFoundError } from '../../domain/engine/errors.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import type { Task } from '../../domain/engine/task/task.js';
import type { Place } from './base.js';

export function taskNamed(ledger: Ledger, id: string): Task {
  const task = ledger.task(id);
  if (task) return task;
  const ids = ledger.ids();
  const hint = ids.length
    ? `Did you mean ${closest(id, ids)}? liza get tasks lists them all.`
    : 'The board is empty; add one with liza add-task.';
  throw notFoundError(`There is no task ${JSON.stringify(id)}. ${hint}`);
}

export const rowOf = (ledger: Ledger, task: Task, record?: ProjectRecord): TaskRow =>
  taskRow(task, (text) => shownText(ledger.project, text), agentOf(task, record)?.id);

export const NO_WORKER = 'No worker is running, so this is the board as it was last exported.';

export async function sayIfNoWorker({ project, ledger, say }: Place): Promise<void> {
  if (ledger.record() && !(await liveWorker(project))) say(NO_WORKER);
}

export const NO_ANSWER = 'The worker gave no answer, so this is the board as it was last stored.';
