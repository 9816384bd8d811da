import { LizaError } from '../../domain/errors.js';
import { briefOf, type Brief, type OpenTask } from '../../domain/project/project.js';
import type { ProjectRecord, ProjectState } from '../../domain/project/project.js';
import { readyTasks, refuseBatch } from '../../domain/schedule.js';
import { createTask, isUnclaimed, type NewTask, type Task } from '../../domain/task/task.js';
import type { Text } from '../../domain/text.js';
import { appendEvents } from './events.js';
import { Exporter } from './exporter.js';
import type { LedgerWriter } from './ledger-writer.js';
import { fullText } from './store.js';

/** A task to add. One that comes from an export brings its past with it. */
export type Applicant = NewTask & { past?: Partial<Task> };

export class BoardActivities {
  private readonly exporter: Exporter;

  constructor(private readonly ledger: LedgerWriter) {
    this.exporter = new Exporter(ledger);
  }

  loadProject = (): Promise<Partial<ProjectState> & { tasks: OpenTask[] }> =>
    this.ledger.exclusively((open) => {
      const record = this.ledger.record();
      const tasks = [...open.values()].flatMap((task): OpenTask[] => {
        const known = record?.tasks.find(({ brief }) => brief.sequence === task.sequence);
        if (!known && isUnclaimed(task)) return [];
        return [{ ready: false, ...known, queued: false, brief: briefOf(task) }];
      });
      return {
        tasks,
        finishedCostUsd: this.ledger.totals().usage.costUsd,
        // Nothing starts until a person says so, but what they must look at is still there.
        mode: record?.mode === 'paused' || record?.mode === 'stopped' ? record.mode : 'idle',
        run: record?.run,
        damageHold: record?.damageHold,
      };
    });

  recordProject = async (input: {
    record: ProjectRecord;
    flush: 'when-due' | 'now' | 'rebuild';
  }): Promise<void> => {
    const { record, flush } = input;
    const time = new Date().toISOString();
    const before = this.ledger.record();
    // Damage is told by the task that found it.
    const news = record.holds
      .filter(({ kind }) => kind !== 'damage')
      .filter(({ reason }) => !before?.holds.some((old) => old.reason === reason))
      .map(({ kind, reason }) => ({ action: `held_${kind}`, detail: reason }));
    if (before && before.mode !== record.mode) {
      news.push({ action: `project_${record.mode}`, detail: record.modeReason ?? '' });
    }
    const events = news.map((event) => ({ ...event, time, key: `${event.action}@${time}` }));
    await appendEvents(this.ledger.project, events);

    // Whoever sees the project settled may read the exports next.
    if (flush === 'when-due' && !record.settled) this.exporter.soon(record);
    else await this.exporter.now(record, flush === 'rebuild');
    await this.ledger.saveRecord(record);
  };

  loadTask = ({ id }: { id: string }): Promise<Task> =>
    this.ledger.exclusively(() => {
      const task = this.ledger.task(id);
      if (task) return task;
      throw new LizaError('state_schema', `The ledger has lost task ${id}. Run liza import.`);
    });

  briefTask = ({ id }: { id: string }): Promise<Brief | undefined> =>
    this.ledger.exclusively((open) => {
      const task = open.get(id);
      return task && briefOf(task);
    });

  recordTask = (task: Task): Promise<void> => this.ledger.save(task);

  deleteTask = ({ id }: { id: string }): Promise<void> => this.ledger.remove(id);

  admitBatch = (input: {
    batch: Text;
    requestId: string;
  }): Promise<{ added: string[] } | { refused: string }> =>
    this.ledger.exclusively(async (open) => {
      const applicants = JSON.parse(fullText(this.ledger.project, input.batch)) as Applicant[];
      const added = applicants.map(({ id }) => id);
      if (!added[0] || this.ledger.task(added[0])?.batch === input.requestId) return { added };
      const refused = refuseBatch(applicants, this.ledger.ids());
      if (refused) return { refused };

      const { nextSequence } = this.ledger.totals();
      const origin = { batch: input.requestId, created: new Date().toISOString() };
      const tasks = applicants.map(({ past, ...task }, index) => ({
        ...createTask(task, { ...origin, sequence: nextSequence + index }),
        ...past,
      }));
      await this.ledger.add(open, tasks);
      return { added };
    });

  pickReady = (input: {
    limit: number;
    except: string[];
  }): Promise<{ briefs: Brief[]; more: boolean }> =>
    this.ledger.exclusively((open) => {
      const except = new Set(input.except);
      const ready = readyTasks([...open.values()], (id) => this.ledger.phaseOf(id)).filter(
        ({ id }) => !except.has(id),
      );
      const briefs = ready.slice(0, input.limit).map((task) => briefOf(task));
      return { briefs, more: ready.length > briefs.length };
    });
}
