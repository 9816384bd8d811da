import { agentLabel } from '../../domain/engine/names.js';
import type { MergeSettings } from '../../domain/settings.js';
import { takeoversOf } from '../../domain/engine/task/take-over.js';
import type { Task } from '../../domain/engine/task/task.js';
import { headline } from '../../domain/engine/text.js';

export const APPROVED_TRAILER = 'Liza-Approved';

export function trailersOf(task: Task): string {
  const doers = task.runs.filter(({ roleType }) => roleType === 'doer');
  const lines = [
    `Liza-Task: ${task.id}`,
    ...new Set(doers.map((run) => `Liza-Doer: ${agentLabel(run)}`)),
    ...new Set(takeoversOf(task).map(({ by }) => `Liza-Takeover: ${by}`)),
    ...task.approvals.map((approval) => `Liza-Reviewer: ${agentLabel(approval)}`),
    `${APPROVED_TRAILER}: ${task.reviewCommit}`,
  ];
  return `${lines.join('\n')}\n`;
}

/** Text from a person or an agent must not pass for one of Liza's trailers. */
export const withTrailers = (message: string, trailers: string): string =>
  `${message.trim().replace(/^(?=Liza-[\w-]+:)/gim, '> ')}\n\n${trailers}`;

export function messageFor(
  task: Task,
  description: string,
  { style, message }: MergeSettings,
): string {
  const values: Record<string, string> = {
    task: task.id,
    summary: headline(description, 72),
    description,
    type: task.type,
    iteration: String(task.iteration),
  };
  const template = message ?? (style === 'merge' ? 'Merge {task}: {summary}' : '{summary}');
  const filled = template.replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? '');
  return withTrailers(filled, trailersOf(task));
}
