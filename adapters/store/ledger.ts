import { join } from 'node:path';
import { type CommandSpend, commandSpendOf } from '../../domain/budget/command-runs.js';
import { fileError } from '../../domain/engine/errors.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import { isOrchestrationId } from '../../domain/engine/task/orchestration.js';
import type { Task } from '../../domain/engine/task/task.js';
import { newPipelineState, type PipelineState } from '../../domain/pipeline/state.js';
import type { PullWait, PullWatch } from '../../domain/pulls/delivery.js';
import type { IntakeState, TicketRecord } from '../../domain/tickets/intake.js';
import type { Project } from '../project/project.js';
import { listCopied, LOST, readCopied, writeCopied } from '../records/copies.js';
import type { CommandLedger } from '../runs/command-ledger.js';
import { migrated } from './migrate.js';
import { rebuildLost } from './rebuild.js';
import { NO_TOTALS, type Totals } from './totals.js';

export const COMMAND_RUNS_FILE = 'command-runs.json';

/**
 * The workflows' state as they last recorded it: one file per task, in `open/` or `done/`.
 * Commands read it with no server. Only the project's worker changes it, but for the commands' own
 * paid runs. Whoever finds a file damaged mends it.
 */
export class Ledger {
  constructor(readonly project: Project) {}

  path(...parts: string[]): string {
    return join(this.project.store, 'ledger', ...parts);
  }

  protected read<T>(...parts: string[]): T | undefined {
    const name = join('ledger', ...parts);
    const found = readCopied<T>(this.project, name);
    if (found !== LOST) return migrated(name, found);
    this.rebuild();
    const rebuilt = readCopied<T>(this.project, name);
    if (rebuilt !== LOST) return migrated(name, rebuilt);
    const cause = `${this.path(...parts)} is damaged, and Liza cannot write a new one there.`;
    throw fileError(`${cause} Mend the folder's permissions.`);
  }

  protected rebuild(): void {
    rebuildLost(this.project);
  }

  write(name: string, value: object): Promise<void> {
    return writeCopied(this.project, join('ledger', name), value);
  }

  idsIn(folder: 'open' | 'done' | 'deleted' | 'tickets'): string[] {
    return listCopied(this.project, join('ledger', folder))
      .filter((name) => name.endsWith('.json'))
      .map((name) => name.slice(0, -'.json'.length));
  }

  private everyId(): string[] {
    return [...new Set([...this.idsIn('open'), ...this.idsIn('done')])];
  }

  /** The board's tasks, of which orchestrations are not part. */
  ids(): string[] {
    return this.everyId().filter((id) => !isOrchestrationId(id));
  }

  orchestrations(): Task[] {
    return this.tasks(this.everyId().filter(isOrchestrationId));
  }

  wasDeleted(id: string): boolean {
    return !this.task(id) && this.idsIn('deleted').some((name) => name.startsWith(`${id}@`));
  }

  task(id: string): Task | undefined {
    if (/[/\0]/.test(id)) return undefined;
    const file = `${id}.json`;
    // It is in `done/` before it leaves `open/`, so a task that finishes now is still found.
    const open = this.read<Task>('open', file);
    const task = this.read<Task>('done', file) ?? open;
    return task?.id === id ? task : undefined;
  }

  private tasks(ids: string[]): Task[] {
    return ids.flatMap((id) => this.task(id) ?? []).sort((a, b) => a.sequence - b.sequence);
  }

  /** Orchestrations too. It may include a task that finished a moment ago. */
  openTasks(): Task[] {
    return this.tasks(this.idsIn('open'));
  }

  allTasks(): Task[] {
    return this.tasks(this.ids());
  }

  /** All that ever ran: orchestrations and deleted tasks too. */
  payers(): Task[] {
    const deleted = this.idsIn('deleted').flatMap(
      (name) => this.read<Task>('deleted', `${name}.json`) ?? [],
    );
    return [
      ...new Map(
        [...deleted, ...this.tasks(this.everyId())].map((task) => [task.sequence, task]),
      ).values(),
    ];
  }

  totals(): Totals {
    const totals = this.read<Totals>('totals.json');
    if (totals || !(this.idsIn('done').length || this.idsIn('deleted').length))
      return totals ?? NO_TOTALS;
    this.rebuild();
    return this.read<Totals>('totals.json') ?? NO_TOTALS;
  }

  commandLedger(): CommandLedger {
    return this.read<CommandLedger>(COMMAND_RUNS_FILE) ?? { runs: [], reservations: [] };
  }

  commandSpend(): CommandSpend | undefined {
    const { runs, reservations } = this.commandLedger();
    return commandSpendOf(runs, reservations);
  }

  pipelineState(): PipelineState {
    return { ...newPipelineState(), ...this.read<PipelineState>('course.json') };
  }

  hasPipelineState(): boolean {
    return this.read('course.json') !== undefined;
  }

  pullWatch({ id, sequence }: Pick<Task, 'id' | 'sequence'>): PullWatch | undefined {
    const watch = this.read<PullWatch>('pulls', `${id}.json`);
    return watch?.sequence === sequence ? watch : undefined;
  }

  /** Why the task's pull request waits, as far as is known for its present step. */
  pullWait(task: Task): PullWait | undefined {
    const watch = task.delivery && this.pullWatch(task);
    return watch?.step === task.step ? watch.wait : undefined;
  }

  intake(): IntakeState {
    return this.read<IntakeState>('intake.json') ?? { seen: 0, skipped: [] };
  }

  tickets(): TicketRecord[] {
    return this.idsIn('tickets').flatMap(
      (name) => this.read<TicketRecord>('tickets', `${name}.json`) ?? [],
    );
  }

  record(): ProjectRecord | undefined {
    return this.read<ProjectRecord>('project.json');
  }
}
