import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Schema, stringify } from 'yaml';
import { agentOf, agentsOf } from '../../domain/board/agents.js';
import { pipelineRows } from '../../domain/board/pipeline-rows.js';
import { runRow, taskRow, usageRow } from '../../domain/board/row.js';
import { sumUsage } from '../../domain/engine/budget/usage.js';
import type { ProjectRecord } from '../../domain/engine/project/project.js';
import { isFinished, statusOf, type Task, usageOf } from '../../domain/engine/task/task.js';
import { EXPORT_HEADER } from '../store/export-file.js';
import type { Ledger } from '../store/ledger.js';
import { sha256, shownText } from '../store/texts.js';
import { shownWorktree } from '../store/work-folder.js';
import { listFolder, readText, writeText } from '../system/files.js';
import { keepStubs, keptStubs, type Stub } from './stubs.js';

export const EXPORT_FORMAT = 1;

// Loading tap-parser turns off the library's shared tag for times, so this is a copy.
const YAML_1_1 = new Schema({ schema: 'yaml-1.1' }).tags.map((tag) =>
  tag.tag.endsWith(':timestamp') ? { ...tag, default: true } : tag,
);

// Times and hashes are quoted where a YAML 1.1 reader would take them for something else.
export const toYaml = (value: unknown): string =>
  stringify(value, { lineWidth: 0, aliasDuplicateObjects: false, compat: YAML_1_1 });

export const archivePath = (folder: string, hash: string): string =>
  join(folder, 'archive', 'objects', hash.slice(0, 2), `${hash}.json`);

interface Rendered {
  sequence: number;
  /** What the text was made from. A finished task's never changes. */
  version: string;
  yaml: string;
  stub?: string;
}

const stubVersionOf = ({ id, sequence, created, step, history }: Task): string =>
  [id, sequence, created, step, history.length].join('/');

/** Renders `state.yaml` and the archive. It keeps each task's text until the task changes. */
export class StateExport {
  private readonly rendered = new Map<string, Rendered>();
  private readonly newStubs: Stub[] = [];

  constructor(private readonly ledger: Ledger) {}

  /** Whether a task that was written before has gone from the ledger, and not by deletion. */
  missesTasks(): boolean {
    const ids = new Set(this.ledger.ids());
    const gone = [...this.rendered.keys()].filter((id) => !ids.has(id));
    for (const id of gone) this.rendered.delete(id);
    return gone.some((id) => !this.ledger.wasDeleted(id));
  }

  async write(folder: string, open: Task[], record: ProjectRecord): Promise<void> {
    // Read before the tasks, so that no transition is written as fired without its children.
    const pipelineState = this.ledger.pipelineState();
    const totals = this.ledger.totals();
    const recent = new Set(totals.recent.map(({ id }) => id));
    const openById = new Map(open.map((task) => [task.id, task]));
    // Someone removed the archive, so what was written there before must be written again.
    const hasArchive = (await listFolder(join(folder, 'archive', 'objects'))).length > 0;

    const kept = this.rendered.size ? undefined : await keptStubs(this.ledger.project);
    const rows: Rendered[] = [];
    for (const id of this.ledger.ids()) {
      const known = this.rendered.get(id);
      const isFinal = known?.stub !== undefined && hasArchive;
      const task = isFinal ? undefined : (openById.get(id) ?? this.ledger.task(id));
      const stub = task && kept?.get(stubVersionOf(task));
      const row = task
        ? await this.render(folder, task, record, recent.has(id) ? undefined : stub)
        : known;
      if (!row) continue;
      if (row.stub && !recent.has(id)) row.yaml = row.stub;
      rows.push(row);
    }
    await keepStubs(
      this.ledger.project,
      this.newStubs.splice(0).filter(({ version, hash }) => kept?.get(version)?.hash !== hash),
    );
    rows.sort((a, b) => a.sequence - b.sequence);

    const agents = open.flatMap((task) => agentsOf(task, record));
    const { limits } = record;
    const mode = record.mode === 'idle' ? 'STOPPED' : record.mode.toUpperCase();
    const { runs } = this.ledger.commandLedger();
    const rest = {
      agents: Object.fromEntries(agents.map(({ id, ...agent }) => [id, agent])),
      ...pipelineRows(pipelineState, open),
      holds: record.holds,
      command_runs: runs.length ? runs.map(runRow) : undefined,
      usage: usageRow(
        sumUsage([totals.usage, ...open.map(usageOf), ...runs.map((run) => run.usage)]),
      ),
      config: {
        max_coder_iterations: limits.maxCoderIterations,
        max_review_cycles: limits.maxReviewCycles,
        max_agents: limits.maxAgents,
        integration_branch: limits.integrationBranch,
        mode: pipelineState.breaker.tripped ? 'CIRCUIT_BREAKER_TRIPPED' : mode,
      },
    };
    const tasks = rows.length ? `tasks:\n${rows.map(({ yaml }) => yaml).join('')}` : 'tasks: []\n';
    const head = toYaml({ version: EXPORT_FORMAT, project: this.ledger.project.id });
    await writeText(join(folder, 'state.yaml'), EXPORT_HEADER + head + tasks + toYaml(rest));
  }

  private async render(
    folder: string,
    task: Task,
    record: ProjectRecord,
    kept?: Stub,
  ): Promise<Rendered> {
    const agent = agentOf(task, record)?.id;
    const version = `${task.sequence}/${task.step}/${agent}`;
    const known = this.rendered.get(task.id);
    if (known?.version === version && !isFinished(task)) return known;
    // A large board must not keep the worker from its heartbeats.
    await setImmediate();
    if (kept && sha256((await readText(archivePath(folder, kept.hash))) ?? '') === kept.hash) {
      const rendered = { sequence: task.sequence, version, yaml: kept.yaml, stub: kept.yaml };
      this.rendered.set(task.id, rendered);
      return rendered;
    }

    const read = shownText.bind(undefined, this.ledger.project);
    const full = taskRow(task, read, { agent, worktree: shownWorktree(this.ledger.project, task) });
    const row = { ...full, merge_commit: full.merge_commit ?? undefined };
    const item = (value: unknown): string => toYaml({ tasks: [value] }).slice('tasks:\n'.length);
    const rendered: Rendered = { sequence: task.sequence, version, yaml: item(row) };

    if (isFinished(task)) {
      const { id, created } = task;
      const object = JSON.stringify({
        format_version: 2,
        task_id: id,
        field: 'terminal_task',
        value_yaml: toYaml(row),
      });
      const archived = { sha256: sha256(object), archived_at: task.history.at(-1)?.time };
      const path = archivePath(folder, archived.sha256);
      if ((await readText(path)) !== object) await writeText(path, object);
      rendered.stub = item({ id, status: statusOf(task), created, terminal_archive: archived });
      this.newStubs.push({
        version: stubVersionOf(task),
        hash: archived.sha256,
        yaml: rendered.stub,
      });
    }
    this.rendered.set(task.id, rendered);
    return rendered;
  }
}
