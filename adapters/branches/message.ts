import { plainMessage, subjectOf } from '../../domain/commit-message.js';
import { agentLabel } from '../../domain/engine/names.js';
import { takeoversOf } from '../../domain/engine/task/take-over.js';
import type { Task } from '../../domain/engine/task/task.js';
import { headline, type Text } from '../../domain/engine/text.js';
import type { MergeSettings } from '../../domain/settings.js';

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

const ENDS_IN_TRAILERS = /\n\n[\w-]+: .*(\n([\w-]+: |\(cherry picked from ).*)*$/;

/** Git takes only the last paragraph for trailers, so those that are there stay in it. */
export const withLastLines = (message: string, lines: string): string =>
  `${message}\n${ENDS_IN_TRAILERS.test(message) ? '' : '\n'}${lines}`;

/** Text from a person or an agent must not pass for one of Liza's trailers. */
export const withTrailers = (message: string, trailers: string): string =>
  withLastLines(message.trim().replace(/^(?=Liza-[\w-]+:)/gim, '> '), trailers);

export function messageFor(
  task: Task,
  read: (text: Text) => string,
  { style, message: template }: MergeSettings,
): string {
  const description = read(task.description);
  const message = task.message ? read(task.message) : plainMessage(task.id);
  const values: Record<string, string> = {
    task: task.id,
    message,
    summary: headline(description, 72),
    description,
    type: task.type,
    iteration: String(task.iteration),
  };
  const usual = style === 'merge' ? `Merge ${task.id}: ${subjectOf(message)}` : message;
  const filled = template?.replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? '');
  return withTrailers(filled ?? usual, trailersOf(task));
}
