import { setTimeout as sleep } from 'node:timers/promises';
import { spendingOf, type Spending } from '../../domain/engine/budget/spend.js';
import { sumUsage } from '../../domain/engine/budget/usage.js';
import { activeGoal } from '../../domain/pipeline/state.js';
import { LizaError } from '../../domain/engine/errors.js';
import {
  briefOf,
  type Brief,
  type OpenTask,
  type ProjectRecord,
  type ProjectState,
} from '../../domain/engine/project/project.js';
import { refuseBatch } from '../../domain/scheduling/dependencies.js';
import { pickApart } from '../../domain/engine/project/schedule.js';
import type { Applicant } from '../../domain/tasks/draft.js';
import { isDutyId, SPRINT_ANALYZER } from '../../domain/engine/task/orchestration.js';
import {
  createTask,
  isFinished,
  isTerminal,
  isUnclaimed,
  usageOf,
  type Task,
} from '../../domain/engine/task/task.js';
import type { Text } from '../../domain/engine/text.js';
import { learnFromFailures } from '../../adapters/memory/learning.js';
import { appendEvents, type BoardEvent } from '../../adapters/store/events.js';
import { Exporter } from './exporter.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { fullText } from '../../adapters/store/texts.js';

export interface BoardActivities {
  loadProject(input: { goesOn?: boolean }): Promise<Partial<ProjectState> & { tasks: OpenTask[] }>;
  recordProject(input: { record: ProjectRecord; flush: Flush }): Promise<void>;
  loadTask(input: { id: string }): Promise<Task>;
  briefTask(input: { id: string }): Promise<Brief | undefined>;
  recordTask(task: Task): Promise<void>;
  deleteTask(input: { id: string }): Promise<void>;
  admitBatch(input: Batch): Promise<Admission | { refused: string }>;
  pickReady(input: {
    limit: number;
    except: string[];
    fixesOnly: boolean;
  }): Promise<{ briefs: Brief[]; more: boolean }>;
}

/** How thoroughly the files in `.liza/` must be written before the activity returns. */
export type Flush = 'when-due' | 'now' | 'rebuild';

interface Admission {
  added: number;
  finishedCostUsd: number;
  finished?: Spending;
  /** Imported tasks that were under way. No search for ready tasks would find them. */
  begun: Brief[];
}

interface Batch {
  batch: Text;
  requestId: string;
}

// The project writes one record at a time, so what changes meanwhile shares the next. No step waits for that.
const GATHER_MS = 150;
const MAX_UNFINISHED = 50_000;
// How far down the ready tasks the search for one with a clear scope goes.
const LOOK_AHEAD = 200;

const WORKFLOW_LOST = "Its workflow was ended from outside Liza, or lost with the server's data.";

function newsOf(before: ProjectRecord | undefined, record: ProjectRecord): BoardEvent[] {
  // The workflow's time, so that a second try makes the same events.
  const time = new Date(record.now ?? 0).toISOString();
  // Damage is told by the task that found it.
  const news = record.holds
    .filter(({ kind }) => kind !== 'damage')
    .filter(({ reason }) => !before?.holds.some((old) => old.reason === reason))
    .map(({ kind, reason }) => ({ action: `held_${kind}`, detail: reason }));
  if (before && before.mode !== record.mode) {
    news.push({ action: `project_${record.mode}`, detail: record.modeReason ?? '' });
  }
  return news.map((event) => ({ ...event, time, key: `${event.action}@${time}` }));
}

export function boardActivities(ledger: LedgerWriter): BoardActivities {
  const exporter = new Exporter(ledger);
  return {
    loadProject: ({ goesOn }) =>
      ledger.exclusively((open) => {
        const record = ledger.record();
        const tasks = [...open.values()].flatMap((task): OpenTask[] => {
          const known = record?.tasks.find(({ brief }) => brief.sequence === task.sequence);
          if (!known && isUnclaimed(task)) return [];
          const pull = known?.pull && { asked: known.pull.asked };
          return [{ ready: false, ...known, queued: false, pull, brief: briefOf(task) }];
        });
        const halts = record?.mode === 'running' && !goesOn;
        return {
          tasks,
          finishedCostUsd: ledger.totals().usage.costUsd,
          finished: ledger.totals().spending,
          commandSpend: ledger.commandSpend(),
          // Nothing starts until a person says so, but what they must look at is still there.
          mode: record && !halts ? record.mode : 'idle',
          modeReason: halts ? WORKFLOW_LOST : record?.modeReason,
          run: record?.run,
          damageHold: record?.damageHold,
          hosts: record?.hosts,
          intake: record?.intake && { ...record.intake, told: undefined },
          steering: record?.steering && { ...record.steering, isDue: true, told: {} },
        };
      }),

    async recordProject({ record, flush }) {
      await appendEvents(ledger.project, newsOf(ledger.record(), record));
      // Whoever sees the project settled may read the exports next.
      const isRoutine = flush === 'when-due' && !record.settled;
      if (isRoutine) exporter.soon(record);
      else await exporter.tryNow(record, flush === 'rebuild');
      await ledger.saveRecord({ ...record, exportFault: exporter.fault });
      if (isRoutine) await sleep(GATHER_MS);
    },

    async loadTask({ id }) {
      const find = (): Promise<Task | undefined> => ledger.exclusively(() => ledger.task(id));
      const task = (await find()) ?? (await ledger.mend().then(find));
      if (task) return task;
      throw new LizaError('state_schema', `The ledger has lost task ${id}. Run liza import.`);
    },

    briefTask: ({ id }) =>
      ledger.exclusively((open) => {
        const task = open.get(id);
        return task && briefOf(task);
      }),

    async recordTask(task) {
      // First, so that a second try still finds the failure new.
      const before = await ledger.exclusively((open) => open.get(task.id));
      if (before?.sequence === task.sequence) {
        await learnFromFailures(ledger.project, task, task.history.slice(before.history.length));
      }
      await ledger.save(task);
    },

    deleteTask: ({ id }) => ledger.remove(id),

    admitBatch: ({ batch, requestId }) =>
      ledger.exclusively(async (open) => {
        const applicants = JSON.parse(fullText(ledger.project, batch)) as Applicant[];
        const nextSequence = await ledger.nextSequence();
        const goal = activeGoal(ledger.course())?.id;
        const origin = { batch: requestId, created: new Date().toISOString() };
        const tasks = applicants.map(({ past, ...task }, index) => ({
          ...createTask(past || task.delivery ? task : { goal, ...task }, {
            ...origin,
            sequence: nextSequence + index,
          }),
          ...past,
        }));
        if (tasks[0] && ledger.task(tasks[0].id)?.batch !== requestId) {
          const unfinished = open.size + tasks.length;
          if (unfinished > MAX_UNFINISHED && !applicants.some(({ past }) => past)) {
            const cause = `The board would have ${unfinished} unfinished tasks, and the limit is ${MAX_UNFINISHED}.`;
            return { refused: `${cause} Add these when others have finished.` };
          }
          const refused = refuseBatch(
            tasks,
            ledger
              .board(open)
              .idsNear(tasks)
              .filter((id) => !isDutyId(id)),
          );
          if (refused) return { refused };
          await ledger.add(open, tasks);
        }
        const finishedCostUsd = sumUsage(tasks.filter(isFinished).map(usageOf)).costUsd;
        const begun = applicants
          .flatMap(({ id }) => open.get(id) ?? [])
          .filter((task) => !isUnclaimed(task))
          .map((task) => briefOf(task));
        const finished = spendingOf(tasks.filter(isFinished).flatMap(({ runs }) => runs));
        return { added: tasks.length, finishedCostUsd, finished, begun };
      }),

    pickReady: ({ limit, except, fixesOnly }) =>
      ledger.exclusively((open) => {
        const taken = new Set(except);
        const board = ledger.board(open);
        const active = board.those('active');
        const ordered = new Set(ledger.course().orders.map(({ task }) => task));
        // The last sprint's lessons are for the tasks of the next.
        const awaitsLessons = active.some(
          ({ duty, pair, phase }) =>
            duty && pair.name === SPRINT_ANALYZER && phase.name !== 'blocked',
        );
        const ready = board.ready.first(
          limit + LOOK_AHEAD,
          ({ id, duty, fixesBase }) =>
            !taken.has(id) &&
            !ordered.has(id) &&
            (Boolean(fixesBase) || (!fixesOnly && (!awaitsLessons || Boolean(duty)))),
        );
        const underWay = [...active, ...except.flatMap((id) => open.get(id) ?? [])].filter(
          (task) =>
            !isTerminal(task) &&
            task.phase.name !== 'blocked' &&
            (taken.has(task.id) || !isUnclaimed(task)),
        );
        const briefs = pickApart(ready, underWay, limit).map((task) => briefOf(task));
        return { briefs, more: ready.length > briefs.length };
      }),
  };
}
