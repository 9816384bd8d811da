import type { BreakerSettings } from '../../settings.js';
import { isOrchestrationId } from '../../engine/task/orchestration.js';
import type { HistoryEntry, Task } from '../../engine/task/task.js';
import { headline, type Text } from '../../engine/text.js';
import type { Anomaly } from '../state.js';

export interface Witness extends Pick<Task, 'id' | 'history' | 'runs' | 'goal'> {
  type: string;
  /** An imported task may have finished with no word of it in its history. */
  phase?: { name: string; awaitsApproval?: true };
}

export interface BreakerEvidence {
  anomalies: Anomaly[];
  /** Finished ones and orchestrations too. */
  tasks: Witness[];
  /** What happened up to this time does not count. */
  mutedUntil?: string;
  settings: BreakerSettings & { maxAgents: number };
}

const MOST_LINES = 10;

const DELIVERIES = ['merged', 'concluded'];

const SETTLED = [...DELIVERIES, 'abandoned'];

/** A superseded task stays in: the same trouble in its replacements is the very thing to notice. */
export const unsettled = (tasks: Witness[]): Witness[] =>
  tasks.filter(
    ({ phase, history }) =>
      !SETTLED.includes(phase?.name ?? '') && !history.some(({ event }) => SETTLED.includes(event)),
  );

/** 0 for a task that has delivered nothing. */
export function deliveryTimeOf({ id, history }: Witness): number {
  const delivery = history.findLast(({ event }) => DELIVERIES.includes(event));
  return (delivery && !isOrchestrationId(id) && Date.parse(delivery.time)) || 0;
}

export const isNews = (time: string, { mutedUntil }: BreakerEvidence): boolean =>
  mutedUntil === undefined || Date.parse(time) > Date.parse(mutedUntil);

/** A conflict names no commit. It is no fault, and is common where many tasks edit one file. */
export const isConflict = ({ event, commit }: HistoryEntry): boolean =>
  event === 'integration_failed' && commit === undefined;

export const oneLine = (text: Text, width = 240): string =>
  headline((typeof text === 'string' ? text : text.head).replace(/\s+/g, ' '), width);

export const lineOf = (task: string, { time, event, reason }: HistoryEntry): string =>
  `${time} ${task} ${event}${reason ? `: ${oneLine(reason)}` : ''}`;

/** Patterns are stored with the pipeline state, so their evidence is kept short. */
export const lastLines = (lines: string[]): string[] => lines.slice(-MOST_LINES);

export function groupBy<T>(items: T[], keyOf: (item: T) => string | undefined): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return [...groups];
}
