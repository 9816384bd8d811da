import pLimit from 'p-limit';
import { BoardIndex } from '../../domain/board/board-index.js';
import type { PipelineState } from '../../domain/pipeline/state.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import { createTask, isFinished, statusOf } from '../../domain/engine/task/task.js';
import type { NewTask, Task } from '../../domain/engine/task/task.js';
import { removeCopied } from '../records/copies.js';
import { mendStore } from './mend.js';
import { highestSequence } from './step-folder.js';
import { appendEvents, eventsOf } from './events.js';
import { Ledger } from './ledger.js';
import { withFinished } from './totals.js';

const BATCH_FILE = 'batch.json';
/** The last event of a task whose record was made again from the export. */
export const REBUILT = 'rebuilt';

/** The worker's hold on the ledger. Each change can be cut off anywhere and made again. */
export class LedgerWriter extends Ledger {
  private readonly inTurn = pLimit(1);
  private open?: Map<string, Task>;
  /** Absent until something asks for it. Its finished tasks lack their receipts. */
  private index?: BoardIndex;
  /** The next sequence, as this worker last stored it. */
  private storedSequence?: number;
  private isMended = false;

  /** Runs `work` alone, with the unfinished tasks in hand. */
  exclusively<T>(work: (open: Map<string, Task>) => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      try {
        if (!this.isMended) mendStore(this.project);
        this.isMended = true;
        if (!this.open) {
          await this.finishBatch(this.read<Task[]>(BATCH_FILE) ?? []);
          const tasks = this.idsIn('open').flatMap(
            (id) => this.read<Task>('open', `${id}.json`) ?? [],
          );
          this.open = new Map(tasks.map((task) => [task.id, task]));
        }
        return await work(this.open);
      } catch (error) {
        // After a failed write, as on a full disk, only the files know what was done.
        this.open = undefined;
        this.index = undefined;
        throw error;
      }
    });
  }

  /** For a file that went missing, with its copy, while this worker ran. */
  mend(): Promise<void> {
    return this.inTurn(() => {
      mendStore(this.project);
      this.open = undefined;
      this.index = undefined;
    });
  }

  /** Call it within `exclusively`. Only a worker's first call reads the finished tasks. */
  board(open: Map<string, Task>): BoardIndex {
    this.index ??= new BoardIndex([
      ...this.idsIn('done')
        .filter((id) => !open.has(id))
        .flatMap((id) => this.read<Task>('done', `${id}.json`) ?? [])
        .map((task) => ({ ...task, receipts: [] })),
      ...open.values(),
    ]);
    return this.index;
  }

  private async writeFinished(task: Task): Promise<void> {
    await this.write(`done/${task.id}.json`, task);
    this.index?.put([{ ...task, receipts: [] }]);
  }

  /** A ledger that was rebuilt must not number a task like one whose steps are still on disk. */
  async nextSequence(): Promise<number> {
    const { nextSequence } = this.totals();
    if (nextSequence === this.storedSequence) return nextSequence;
    return Math.max(nextSequence, (await highestSequence(this.project)) + 1);
  }

  /** Adds those that an earlier try did not. */
  addMissing(planned: NewTask[]): Promise<void> {
    return this.exclusively(async (open) => {
      const [first, created] = [await this.nextSequence(), new Date().toISOString()];
      const tasks = planned
        .filter(({ id }) => !this.task(id))
        .map((task, at) =>
          createTask(task, { batch: `planned-${first}`, created, sequence: first + at }),
        );
      if (tasks.length) await this.add(open, tasks);
    });
  }

  /** Call it within `exclusively`. The one write of the batch file is what admits them all. */
  async add(open: Map<string, Task>, tasks: Task[]): Promise<void> {
    const totals = this.totals();
    const nextSequence = tasks.reduce((next, task) => Math.max(next, task.sequence + 1), 1);
    await this.write('totals.json', { ...totals, nextSequence });
    this.storedSequence = nextSequence;
    await this.write(BATCH_FILE, tasks);
    await this.finishBatch(tasks);
    const unfinished = tasks.filter((task) => !isFinished(task));
    for (const task of unfinished) open.set(task.id, task);
    this.index?.put(unfinished);
  }

  private async finishBatch(tasks: Task[]): Promise<void> {
    if (!tasks.length) return;
    const open = tasks.filter((task) => !isFinished(task));
    const limit = pLimit(16);
    await Promise.all(open.map((task) => limit(() => this.write(`open/${task.id}.json`, task))));
    for (const task of tasks.filter(isFinished)) if (!this.task(task.id)) await this.finish(task);
    await appendEvents(
      this.project,
      tasks.flatMap((task) => eventsOf(task, 0)),
    );
    removeCopied(this.project, `ledger/${BATCH_FILE}`);
  }

  save(task: Task): Promise<void> {
    return this.exclusively(async (open) => {
      const before = open.get(task.id);
      if (!before) return;
      // A workflow that outlived its record knows better than the export did.
      const wasRebuilt = before.history.at(-1)?.event === REBUILT;
      // A server that lost its last commits replays steps which the ledger has already seen.
      const isOld = before.sequence !== task.sequence || task.step < before.step;
      // An early tester's end is recorded within a step.
      const isNews = isFinished(task) || Boolean(before.earlyTester && !task.earlyTester);
      if (!wasRebuilt && (isOld || (task.step === before.step && !isNews))) return;
      const known = before.history.length - (wasRebuilt ? 1 : 0);
      await appendEvents(this.project, eventsOf(task, known));
      if (isFinished(task)) {
        await this.finish(task);
        open.delete(task.id);
      } else {
        await this.write(`open/${task.id}.json`, task);
        open.set(task.id, task);
        this.index?.put([task]);
      }
    });
  }

  private async finish(task: Task): Promise<void> {
    const { id, sequence } = task;
    const totals = this.totals();
    await this.writeFinished(task);
    if (!totals.recent.some((recent) => recent.sequence === sequence))
      await this.write('totals.json', withFinished(totals, task));
    removeCopied(this.project, `ledger/open/${id}.json`);
  }

  /** Takes a finished task off the board. What it cost stays counted, and its record is kept. */
  remove(id: string): Promise<void> {
    return this.exclusively(async () => {
      const task = this.read<Task>('done', `${id}.json`);
      if (task) await this.write(`deleted/${id}@${task.sequence}.json`, task);
      removeCopied(this.project, `ledger/done/${id}.json`);
      this.index = undefined;

      const totals = this.totals();
      const statuses: Record<string, number> = {};
      for (const status of this.allTasks().filter(isFinished).map(statusOf)) {
        statuses[status] = (statuses[status] ?? 0) + 1;
      }
      const recent = totals.recent.filter((other) => other.id !== id);
      await this.write('totals.json', { ...totals, statuses, recent });
    });
  }

  /** The task stays MERGED, since it was. Tasks that have yet to start no longer build on it. */
  markReverted(id: string, commit: string, reason?: string): Promise<void> {
    return this.exclusively(async (open) => {
      const task = this.task(id);
      if (task?.phase.name !== 'merged' || task.phase.revertCommit || open.has(id)) return;
      const entry = { time: new Date().toISOString(), event: 'reverted', commit, reason };
      const phase = { ...task.phase, revertCommit: commit };
      const reverted = { ...task, phase, history: [...task.history, entry] };
      await appendEvents(this.project, eventsOf(reverted, task.history.length));
      await this.writeFinished(reverted);
    });
  }

  /** For a ref that is pruned, because all its work is merged. */
  forgetSavedRef(id: string, ref: string): Promise<void> {
    return this.exclusively(async () => {
      const task = this.read<Task>('done', `${id}.json`);
      if (!task?.savedRefs.includes(ref)) return;
      await this.writeFinished({ ...task, savedRefs: task.savedRefs.filter((one) => one !== ref) });
    });
  }

  savePipelineState(pipelineState: PipelineState): Promise<void> {
    return this.write('course.json', pipelineState);
  }

  saveRecord(record: ProjectRecord): Promise<void> {
    return this.write('project.json', record);
  }
}
