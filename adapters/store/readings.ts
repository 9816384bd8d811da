import { accountOf } from '../../domain/engine/project/account.js';
import { isWorking } from '../../domain/engine/project/project.js';
import { isOrchestrationId } from '../../domain/engine/task/orchestration.js';
import { isPaid } from '../../domain/engine/task/step.js';
import { isFinished, statusOf } from '../../domain/engine/task/task.js';
import type { Ledger } from './ledger.js';

/** These names are public: docs/temporal.md lists them. */
export const GAUGES = {
  tasks: 'Tasks that are under way or finished, by status',
  backlog_tasks: 'Tasks that have not been taken up',
  merged_tasks: 'Merged tasks on the board',
  merge_queue_tasks: 'Approved tasks that wait to merge',
  slots: 'max_agents',
  slots_in_use: 'Slots that a task holds',
  runs_active: 'Agent runs under way',
  runs: 'Agent runs that have been charged',
  spend_usd: 'What those runs cost',
  spend_tokens: 'Their tokens, less those read from a cache',
  holds: 'Holds on the project, by kind',
  mode: '1 for the mode that the project is in',
};

export interface Reading {
  name: keyof typeof GAUGES;
  value: number;
  labels?: Record<string, string>;
}

/** It reads the files of no tasks but those under way. */
export function readingsOf(ledger: Ledger): Reading[] {
  const record = ledger.record();
  const taken = record?.tasks ?? [];
  const statuses = new Map(Object.entries(ledger.totals().statuses));
  const merged = statuses.get('MERGED') ?? 0;
  for (const task of taken.flatMap(({ summary }) => ledger.task(summary.id) ?? [])) {
    if (task.agenda || isFinished(task)) continue;
    statuses.set(statusOf(task), (statuses.get(statusOf(task)) ?? 0) + 1);
  }
  const holds = new Map<string, number>();
  for (const { kind } of record?.holds ?? []) holds.set(kind, (holds.get(kind) ?? 0) + 1);
  const takenIds = new Set(taken.map(({ summary }) => summary.id));
  const spent = record && accountOf(record).spending.total;
  const testers = taken.filter(({ tester }) => tester).length;
  const plain = {
    backlog_tasks: ledger.idsIn('open').filter((id) => !takenIds.has(id) && !isOrchestrationId(id))
      .length,
    merged_tasks: merged,
    merge_queue_tasks: taken.filter(({ summary }) => summary.next === 'merge').length,
    slots: record?.limits.maxAgents ?? 0,
    slots_in_use: taken.filter(({ slot }) => slot !== undefined).length + testers,
    runs_active:
      taken.filter((task) => isWorking(task) && isPaid(task.summary.next)).length + testers,
    runs: spent?.runs ?? 0,
    spend_usd: spent?.usd ?? 0,
    spend_tokens: spent?.tokens ?? 0,
  };
  return [
    ...Object.entries(plain).map(([name, value]) => ({ name, value }) as Reading),
    ...[...statuses].map(([status, value]): Reading => ({
      name: 'tasks',
      value,
      labels: { status },
    })),
    ...[...holds].map(([kind, value]): Reading => ({ name: 'holds', value, labels: { kind } })),
    { name: 'mode', value: 1, labels: { mode: record?.mode ?? 'idle' } },
  ];
}
