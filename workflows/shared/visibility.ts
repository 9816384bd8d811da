import { defineSearchAttributeKey, type SearchAttributePair } from '@temporalio/common';
import { setCurrentDetails, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import type { Hold } from '../../domain/engine/merge.js';
import { holdOf } from '../../domain/engine/pipeline/advance.js';
import type { PipelineControl } from '../../domain/engine/pipeline/control.js';
import { accountOf } from '../../domain/engine/project/account.js';
import {
  type Grant,
  isWorking,
  type OpenTask,
  type ProjectRecord,
} from '../../domain/engine/project/project.js';
import { DOING } from '../../domain/engine/project/waits.js';
import { SEARCH_ATTRIBUTES } from '../../domain/engine/search-attributes.js';
import { needsGrant, nextStep } from '../../domain/engine/task/step.js';
import {
  type HistoryEntry,
  isFinished,
  statusOf,
  type Task,
  usageOf,
} from '../../domain/engine/task/task.js';
import { count, headline, shortHash, type Text } from '../../domain/engine/text.js';
import type { WorkflowContext } from './messages.js';

const RECENT_EVENTS = 30;
const MOST_TASKS = 30;

/** The Web UI renders summaries and details as Markdown. */
const plain = (text: Text, width: number): string =>
  headline(text, width).replace(/[\\`*_[\]<>#|!~&]/g, '\\$&');

export function setAttributes(
  { project, searchable }: WorkflowContext,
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

function storyLine({ time, event, agent, commit, reason }: HistoryEntry): string {
  const parts = [
    `- ${time.slice(11, 19)} UTC **${event.replaceAll('_', ' ')}**`,
    commit && ` \`${shortHash(commit)}\``,
    agent && ` (${plain(agent, 60)})`,
    reason && `: ${plain(reason, 160)}`,
  ];
  return parts.filter(Boolean).join('');
}

function waitOf(task: Task, grant?: Grant): string {
  const { phase, id, step } = task;
  const next = nextStep(task);
  if (next && needsGrant(next) && grant?.step !== step && !(next === 'tester' && task.earlyTester))
    return 'It waits for the project to give it a slot and a budget: see `liza status`.';
  if (next) return `Now: ${DOING[next]}.`;
  if (phase.name === 'blocked')
    return `It waits for you: ${plain(phase.reason, 300)} → \`liza get ${id}\``;
  return isFinished(task) ? '' : 'It waits for its subtasks.';
}

export function showTask(shared: WorkflowContext, task: Task, grant?: Grant): void {
  const status = statusOf(task);
  const cost = usageOf(task).costUsd.toFixed(2);
  const earlier = task.history.length - RECENT_EVENTS;
  const story = task.history.slice(-RECENT_EVENTS).map(storyLine);
  if (earlier > 0) story.unshift(`- ${count(earlier, 'earlier event')}: \`liza get ${task.id}\``);
  setAttributes(shared, { status, rolePair: task.pair.name });
  setCurrentDetails(
    [
      `**${plain(status, 60)}**, iteration ${task.iteration}, $${cost} reported`,
      plain(task.description, 200),
      waitOf(task, grant),
      story.join('\n'),
    ].join('\n\n'),
  );
}

const holdLine = ({ reason, next }: Hold): string =>
  `**Held:** ${plain(reason, 300)} → ${plain(next, 200)}`;

function doingOf(task: OpenTask): string {
  const { next } = task.summary;
  if (!next) return 'it waits for a person, or for its subtasks';
  return needsGrant(next) && !isWorking(task) && !(next === 'tester' && task.tester)
    ? 'it waits for its turn'
    : DOING[next];
}

export function showProject(shared: WorkflowContext, record: ProjectRecord): void {
  const { mode, modeReason, tasks, holds } = record;
  const charged = accountOf(record).spending.total.usd.toFixed(2);
  const why = modeReason ? ` (${plain(modeReason, 160)})` : '';
  const rows = tasks
    .slice(0, MOST_TASKS)
    .map((task) => `- \`${task.summary.id}\`: ${doingOf(task)}`);
  setAttributes(shared, { status: mode.toUpperCase() });
  setCurrentDetails(
    [
      `**${mode}**${why}, ${count(tasks.length, 'task')} under way, $${charged} charged`,
      ...holds.map(holdLine),
      rows.join('\n'),
    ].join('\n\n'),
  );
}

export function showPipeline(shared: WorkflowContext, control: PipelineControl): void {
  const { goal, sprint } = control;
  const { hold } = holdOf(control);
  setAttributes(shared, { status: sprint.status });
  const lines = [
    `**Sprint ${sprint.number}**`,
    goal && `Goal, ${plain(goal.status, 20)}: ${plain(goal.description, 200)}`,
    hold && holdLine(hold),
  ];
  setCurrentDetails(lines.filter(Boolean).join('\n\n'));
}
