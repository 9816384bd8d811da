import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { standingOf } from '../../domain/engine/project/waits.js';
import { isFinished, isSetAside, type Task } from '../../domain/engine/task/task.js';
import { count, headline } from '../../domain/engine/text.js';
import { costLine, sumUsage } from '../../domain/engine/budget/usage.js';
import type { BoardEvent } from '../store/events.js';
import type { Ledger } from '../store/ledger.js';
import type { Notice } from './channel.js';

const MOST_LINES = 6;

/** One thing for a person to see to. */
export interface NoticeNeed {
  about: string;
  reason: string;
  next?: string;
}

const lineOf = ({ about, reason, next }: NoticeNeed): string =>
  `${about}: ${headline(reason.replaceAll('\n', ' '), 240)}${next ? ` → ${next}` : ''}`;

const some = (lines: string[]): string[] =>
  lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `and ${lines.length - MOST_LINES} more; see liza status`]
    : lines;

function needOfTask(ledger: Ledger, task: Task): NoticeNeed | undefined {
  if (isFinished(task) || isSetAside(task)) return undefined;
  const { state, reason, next } = standingOf(task, {
    record: ledger.record(),
    hasWorker: true,
    find: (id) => ledger.task(id),
    pullWait: ledger.pullWait(task),
  });
  return state === 'needs-person' ? { about: task.id, reason, next } : undefined;
}

/** An event is written before the state that it tells of, so only a later state can outdate it. */
export const isRecordedAfter = (ledger: Ledger, time: string): boolean =>
  (statSync(ledger.path('project.json'), { throwIfNoEntry: false })?.mtimeMs ?? 0) >
  Date.parse(time);

function needOfHold(ledger: Ledger, { action, detail, time }: BoardEvent): NoticeNeed | undefined {
  const kind = action.slice('held_'.length);
  const { checkpoint } = ledger.pipelineState().sprint;
  if (kind === 'checkpoint' && checkpoint?.trigger === 'REQUESTED' && !checkpoint.byAgent)
    return undefined;
  if (kind === 'budget' && ledger.openTasks().every(isFinished)) return undefined;
  const hold = ledger.record()?.holds.find((one) => one.kind === kind);
  if (!hold && kind !== 'tracker' && isRecordedAfter(ledger, time)) return undefined;
  return { about: `Held (${kind})`, reason: detail, next: hold?.next };
}

/** Nothing, if it has been seen to meanwhile. */
export function needOf(ledger: Ledger, event: BoardEvent): NoticeNeed | undefined {
  const { action, task: id, detail: reason, time } = event;
  if (action.startsWith('held_')) return needOfHold(ledger, event);
  const task = id === undefined ? undefined : ledger.task(id);
  if (
    action === 'blocked' &&
    task?.history.some((one) => one.event === action && one.time === time)
  )
    return needOfTask(ledger, task);
  const standing = action === 'pull_request_stuck' && task && needOfTask(ledger, task);
  return (
    standing || { about: [id, action.replaceAll('_', ' ')].filter(Boolean).join(', '), reason }
  );
}

const titleOf = ({ project }: Ledger, what: string): string =>
  `Liza in ${basename(project.root)}: ${what}`;

const linesOf = (needs: NoticeNeed[]): string[] => [...new Set(needs.map(lineOf))];

export function callNotice(ledger: Ledger, needs: NoticeNeed[]): Notice {
  const lines = linesOf(needs);
  const what = lines.length > 1 ? `${lines.length} things need you` : 'you are needed';
  return { kind: 'needs_you', title: titleOf(ledger, what), text: some(lines).join('\n') };
}

/** Tells of the work after `since`. `fresh` are the needs of which nobody has heard yet. */
export function endingNotice(ledger: Ledger, since: string, fresh: NoticeNeed[]): Notice {
  const tasks = ledger.payers();
  const runs = tasks.flatMap((task) => task.runs).filter(({ ended }) => ended > since);
  const merged = tasks.filter(
    ({ agenda, history }) =>
      !agenda && history.some(({ event, time }) => event === 'merged' && time > since),
  );
  const open = ledger.openTasks().filter((task) => !isFinished(task));
  const { holds = [], mode, modeReason } = ledger.record() ?? {};
  const needs = linesOf([
    ...fresh,
    ...holds
      .filter(({ kind }) => kind !== 'budget' || open.length)
      .map(({ kind, reason, next }) => ({ about: `Held (${kind})`, reason, next })),
    ...open.flatMap((task) => needOfTask(ledger, task) ?? []),
  ]);
  const rows = merged.map(({ id, description }) => `${id}: ${headline(description)}`);
  const lines = [
    `Cost: ${costLine(sumUsage(runs.map(({ usage }) => usage)))}`,
    ...(needs.length ? ['Needs you:', ...some(needs)] : []),
    ...(rows.length ? ['Merged:', ...some(rows)] : []),
    open.length > 0 && `${count(open.length, 'task')} unfinished.`,
    mode === 'idle' && modeReason,
  ];
  const what = `the run has ended, ${merged.length} merged${needs.length ? `, ${needs.length} for you` : ''}`;
  return {
    kind: 'run_ended',
    title: titleOf(ledger, what),
    text: lines.filter(Boolean).join('\n'),
  };
}
