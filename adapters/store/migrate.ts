import { NO_SPENDING } from '../../domain/engine/budget/spend.js';

// From format 1, which 0.3.0 wrote, to format 2. It is applied as each record is read, so commands
// that only read need no worker, and a record that is never written again still opens.

type Stored = Record<string, unknown>;
type Migration = (record: Stored) => unknown;

const renaming =
  (names: Record<string, string>) =>
  (record: Stored): Stored =>
    Object.keys(names).some((old) => old in record)
      ? Object.fromEntries(Object.entries(record).map(([key, value]) => [names[key] ?? key, value]))
      : record;

const each = (list: unknown, migrate: Migration): unknown[] =>
  ((list ?? []) as Stored[]).map(migrate);

const task = renaming({ duty: 'agenda' });

const pipelineState: Migration = (record) => ({
  ...renaming({ firings: 'instances', duties: 'orchestrations' })(record),
  planned: each(record.planned, task),
});

const project: Migration = ({ steering, finishedCostUsd, ...record }) => ({
  finished: NO_SPENDING,
  ...record,
  ...(steering ? { pipeline: renaming({ guests: 'extraSlots' })(steering as Stored) } : {}),
  tasks: each(record.tasks, renaming({ brief: 'summary', guest: 'extraSlot' })),
});

const MIGRATIONS: [name: RegExp, migrate: Migration][] = [
  [/^ledger\/(open|done|deleted)\//, task],
  [/^ledger\/batch\.json$/, (tasks) => each(tasks, task)],
  [/^ledger\/course\.json$/, pipelineState],
  [/^ledger\/project\.json$/, project],
  [/^ledger\/totals\.json$/, (totals) => ({ spending: NO_SPENDING, ...totals })],
];

/** A record of the ledger in the present format. One that has it already is left as it is. */
export function migrated<Value>(name: string, record: Value | undefined): Value | undefined {
  const [, migrate] = MIGRATIONS.find(([pattern]) => pattern.test(name)) ?? [];
  return record && migrate ? (migrate(record) as Value) : record;
}
