import { defineSearchAttributeKey, type SearchAttributePair } from '@temporalio/common';
import { setCurrentDetails, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import { SEARCH_ATTRIBUTES } from '../domain/search-attributes.js';
import { statusOf, usageOf, type Task } from '../domain/task/task.js';
import { headline, type Text } from '../domain/text.js';
import type { Surroundings } from './messages.js';

const RECENT_EVENTS = 12;

/** The Web UI renders summaries and details as Markdown. */
const plain = (text: Text, width: number): string =>
  headline(text, width).replace(/[\\`*_[\]<>#|!~&]/g, '\\$&');

export function setAttributes(
  { project, searchable }: Surroundings,
  values: { status?: string; rolePair?: string },
): void {
  if (!searchable) return;
  const changed = (['project', 'rolePair', 'status'] as const).flatMap(
    (name): SearchAttributePair[] => {
      const key = defineSearchAttributeKey(SEARCH_ATTRIBUTES[name], 'KEYWORD');
      const value = { ...values, project: project.id }[name];
      const isNew = value !== undefined && workflowInfo().typedSearchAttributes.get(key) !== value;
      return isNew ? [{ key, value }] : [];
    },
  );
  if (changed.length) upsertSearchAttributes(changed);
}

export function showTask(surroundings: Surroundings, task: Task): void {
  const status = statusOf(task);
  const cost = usageOf(task).costUsd.toFixed(2);
  const story = task.history.slice(-RECENT_EVENTS).map(({ event, agent, reason }) => {
    const what = `${event.replaceAll('_', ' ')}${agent ? ` (${plain(agent, 60)})` : ''}`;
    return `- ${what}${reason ? `: ${plain(reason, 160)}` : ''}`;
  });
  setAttributes(surroundings, { status, rolePair: task.pair.name });
  setCurrentDetails(
    [
      `**${plain(status, 60)}**, iteration ${task.iteration}, $${cost} reported`,
      plain(task.description, 200),
      story.join('\n'),
    ].join('\n\n'),
  );
}
