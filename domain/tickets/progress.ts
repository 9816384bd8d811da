import type { PullWait } from '../pulls/delivery.js';
import type { Task } from '../engine/task/task.js';
import { previewOf } from '../engine/text.js';
import type { TicketRecord } from './intake.js';
import type { Block } from './rich-text.js';
import type { TicketStage } from './ticket.js';

/** What a ticket's one comment says. An urgent one is posted even with progress comments off. */
export interface TicketProgress {
  blocks: Block[];
  isUrgent: boolean;
}

/** Where a ticket belongs. A task that was deleted counts as abandoned. */
export function stageFor(task: Task | undefined): Exclude<TicketStage, 'other'> {
  const name = task?.phase.name ?? 'abandoned';
  if (name === 'merged' || name === 'concluded') return 'done';
  if (name === 'abandoned' || name === 'superseded') return 'ready';
  return task?.pull ? 'review' : 'in-progress';
}

export const vagueProgress = (missing: string[], label: string): TicketProgress => ({
  isUrgent: true,
  blocks: [
    { text: 'Liza has not started on this, because it lacks:' },
    { list: missing },
    { text: `Add that, or take the label ${label} off to have it done as it is.` },
  ],
});

export function progressOf(record: TicketRecord, task?: Task, wait?: PullWait): TicketProgress {
  const link: Block[] = task?.pull ? [{ link: 'The pull request', url: task.pull.url }] : [];
  const usual = (text: string): TicketProgress => ({
    blocks: [{ text }, ...link],
    isUrgent: false,
  });
  const urgent = (text: string, reason: string, last: string): TicketProgress => ({
    blocks: [{ text }, { code: reason }, { text: last }, ...link],
    isUrgent: true,
  });
  if (!task) return usual('Liza has stopped work on this.');
  const { id, phase, iteration, savedRefs } = task;
  switch (phase.name) {
    case 'merged':
    case 'concluded':
      return usual('This is done: its pull request is merged.');
    case 'abandoned':
    case 'superseded': {
      const kept = savedRefs.length
        ? `Its work is kept, as task ${id}.`
        : 'It had changed nothing.';
      const stopped = urgent('Liza has stopped work on this:', previewOf(phase.reason), kept);
      return { ...stopped, isUrgent: record.ticket.stage !== 'done' };
    }
    case 'blocked': {
      const reason = [previewOf(phase.reason), ...phase.questions].join('\n');
      return urgent(
        'Liza cannot go on without a person:',
        reason,
        `Its work is kept, as task ${id}.`,
      );
    }
    case 'approved':
      if (wait?.needsPerson)
        return urgent('This needs a person:', wait.reason, `It is task ${id}.`);
      return usual(
        task.pull ? "The work has passed Liza's checks and review." : 'The work is being pushed.',
      );
    case 'reviewing':
    case 'partially-approved':
      return usual(`The work has passed its checks, and an agent is reviewing it.`);
    default:
      return usual(`Liza is working on this${iteration > 1 ? `, in round ${iteration}` : ''}.`);
  }
}
