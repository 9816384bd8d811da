import { cp } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Git } from '../../adapters/git/git.js';
import { FOUND_CLAIM } from '../../adapters/project/claims.js';
import type { Project } from '../../adapters/project/project.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { resolveSettings } from '../../adapters/project/resolve-settings.js';
import { landingsIn } from '../../adapters/project/revive.js';
import { readPipeline } from '../../adapters/project/user-config.js';
import {
  copyPath,
  giveUp,
  LOST,
  readCopied,
  replace,
  restore,
  textAt,
  writeCopied,
} from '../../adapters/records/copies.js';
import { storedSettings } from '../../adapters/records/settings.js';
import type { CommandLedger } from '../../adapters/runs/command-ledger.js';
import { type BoardEvent, mendEvents } from '../../adapters/store/events.js';
import { exportPath } from '../../adapters/store/export-file.js';
import { findLosses, type Losses, Remains } from '../../adapters/store/mend.js';
import { highestSequence, tasksOnDisk } from '../../adapters/store/step-folder.js';
import { recount } from '../../adapters/store/totals.js';
import { unlessMissing } from '../../adapters/system/files.js';
import { withLock } from '../../adapters/system/process-lock.js';
import { onMended } from '../../adapters/system/set-aside.js';
import { PipelineSections, pipelineStateIn } from '../../domain/board/exported-pipeline.js';
import { ExportedCommandRuns, ExportedTask } from '../../domain/board/exported-task.js';
import { limitsOf } from '../../domain/engine/budget/limits.js';
import { messageOf } from '../../domain/engine/errors.js';
import type { Hold } from '../../domain/engine/merge.js';
import { recordOf } from '../../domain/engine/project/allot.js';
import {
  newProject,
  type ProjectRecord,
  summarizeTask,
} from '../../domain/engine/project/project.js';
import { isOrchestrationId } from '../../domain/engine/task/orchestration.js';
import { isFinished, isUnclaimed } from '../../domain/engine/task/task.js';
import { compact } from '../../domain/input/fields.js';
import { newPipelineState, type PipelineState } from '../../domain/pipeline/state.js';
import { rebuildTask } from './rebuild-task.js';
import { salvage, type Salvage, textsIn } from './salvage.js';

// `node rebuild-main.js PROJECT` rebuilds what the store has lost with its copy, from the export,
// git and the step folders. It may be killed at any line: a damaged file stays until it is replaced.

const TASK_FILE = /^ledger\/(open|done|deleted)\/(.+?)(?:@(\d+))?\.json$/;
const COMMAND_RUNS = 'ledger/command-runs.json';
const [TOTALS, RECORD, PIPELINE_STATE] = [
  'ledger/totals.json',
  'ledger/project.json',
  'ledger/course.json',
];

class Rebuilding {
  private readonly ledger: Remains;

  constructor(
    private readonly project: Project,
    private readonly losses: Losses,
    private readonly saved: Salvage,
  ) {
    this.ledger = new Remains(project);
  }

  private put(name: string, content: string | object, from: string): void {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content)}\n`;
    const [path, copy] = [join(this.project.store, name), copyPath(this.project, name)];
    restore(path, textAt(path), text, from);
    if (textAt(path) !== text) throw new Error(`${path} cannot be written`);
    replace(copy, textAt(copy), text);
  }

  private async context(): Promise<RepoContext> {
    const { project } = this;
    const settings =
      (await storedSettings(project)) ?? (await resolveSettings(project, project.root));
    return { project, settings, git: new Git(project.root) };
  }

  private async sequenceOf(id: string, events: BoardEvent[]): Promise<number | undefined> {
    const { ledger } = this;
    const known = [
      ...events.map(({ key, task }) => ({ id: task, sequence: Number(/^\d+/.exec(key)?.[0]) })),
      ...(ledger.record()?.tasks.map(({ summary }) => summary) ?? []),
      ...ledger.totals().recent,
      ...(await tasksOnDisk(this.project)),
    ].filter((one) => one.id === id && one.sequence);
    return known.length ? Math.max(...known.map(({ sequence }) => sequence)) : undefined;
  }

  private async nextSequence(): Promise<number> {
    const { ledger, project } = this;
    const highest = ledger.payers().reduce((most, task) => Math.max(most, task.sequence), 0);
    return Math.max(
      highest + 1,
      (await highestSequence(project)) + 1,
      ledger.totals().nextSequence,
    );
  }

  /** Answers whether there were any. */
  private async tasks(): Promise<boolean> {
    const { project, losses, saved } = this;
    const files = losses.files.flatMap((name) => {
      const [, folder, id, sequence] = TASK_FILE.exec(name) ?? [];
      return id ? { name, folder, id, sequence: Number(sequence) || undefined } : [];
    });
    const lost = [...files, ...losses.tasks.map((id) => ({ id }))] as (Partial<
      (typeof files)[number]
    > & { id: string })[];
    if (!lost.length) return false;
    const place = await this.context();
    const pipeline = place.settings.pipeline ?? (await readPipeline(project.root));
    const [landings, events] = [await landingsIn(place), mendEvents(project)];
    const rebuilt = [];
    for (const { name, folder, id, sequence: named } of lost) {
      if (name && folder === 'open' && this.ledger.task(id)) {
        giveUp(project, name, 'The task had finished, so nothing is lost.');
        continue;
      }
      const sequence: number =
        named ??
        (await this.sequenceOf(id, events)) ??
        (await this.nextSequence()) + lost.length + rebuilt.length;
      // A row of that name may be a later task's.
      const row = folder === 'deleted' && this.ledger.task(id) ? undefined : saved.rows.get(id);
      const hadEnded = folder === 'done' || folder === 'deleted';
      const traces = { id, sequence, row, hadEnded, pipeline, landing: landings.get(id) };
      const task = await rebuildTask(place, traces);
      // An orchestrator's task cannot be made again, and only what it cost matters.
      const isGone = folder === 'deleted' || isOrchestrationId(id);
      const file = isGone
        ? `deleted/${id}@${sequence}`
        : `${isFinished(task) ? 'done' : 'open'}/${id}`;
      const from = row ? 'the export and git' : "git and the task's runs";
      this.put(`ledger/${file}.json`, task, from);
      if (name && name !== `ledger/${file}.json`) giveUp(project, name, `It is now ${file}.json.`);
      rebuilt.push(task);
    }
    return true;
  }

  private async record(): Promise<ProjectRecord> {
    const { ledger, saved } = this;
    const { spending } = ledger.totals();
    const { holds, config } = saved.sections as { holds?: Hold[]; config?: { mode?: string } };
    const record = recordOf({
      ...newProject(limitsOf((await this.context()).settings.config)),
      tasks: ledger
        .openTasks()
        .filter((task) => !isUnclaimed(task))
        .map((task) => ({ summary: summarizeTask(task), ready: true })),
      finished: spending,
      commandSpend: ledger.commandSpend(),
      // The other holds are found again by themselves.
      damageHold: holds?.find(({ kind }) => kind === 'damage'),
    });
    // Agents may be at work, and `liza down` must look for them.
    return { ...record, settled: config?.mode !== 'RUNNING' };
  }

  private pipelineState(): PipelineState {
    const { rows, sections } = this.saved;
    const tasks = [...rows.values()].map((row) => ExportedTask.parse(row));
    const exported = PipelineSections.safeParse(sections).data;
    const pipelineState = {
      ...newPipelineState(),
      ...compact(exported ? pipelineStateIn(exported, tasks) : {}),
    };
    const numbers = pipelineState.specChanges.map(({ id }) => Number(/\d+$/.exec(id)?.[0] ?? 0));
    pipelineState.specChangeCount = Math.max(0, ...numbers);
    pipelineState.orchestrations = Math.max(
      pipelineState.orchestrations,
      this.ledger.orchestrations().length,
    );
    if (pipelineState.goal?.status === 'IN_PROGRESS')
      pipelineState.sprint.goal = pipelineState.goal.id;
    return pipelineState;
  }

  private commandLedger(): CommandLedger {
    const rows = this.saved.sections.command_runs;
    // The last row may have been cut short.
    const runs = (Array.isArray(rows) ? rows : []).flatMap(
      (row: unknown) => ExportedCommandRuns.safeParse([row]).data ?? [],
    );
    return { runs, reservations: [] };
  }

  private loggedEvents(): BoardEvent[] {
    return this.saved.log.map((entry, at) => {
      const { timestamp, agent, ...rest } = entry as Omit<BoardEvent, 'time' | 'key'> & {
        timestamp: string;
      };
      const by = agent === 'liza' ? undefined : agent;
      return { ...rest, key: `logged@${timestamp}/${at}`, time: timestamp, agent: by };
    });
  }

  async all(): Promise<void> {
    const { project, losses, ledger } = this;
    const { files } = losses;
    if (files.includes('settings.json')) await storedSettings(project);
    if (losses.events) mendEvents(project, this.loggedEvents());
    const lostTexts = files.filter((name) => name.startsWith('objects/'));
    const texts = lostTexts.length ? textsIn(this.saved) : undefined;
    for (const name of lostTexts) {
      const text = texts?.get(basename(name));
      if (text) this.put(name, text, 'the export');
      else giveUp(project, name, 'Only the first lines of that text are left.');
    }
    const claims = files.filter((name) => name.startsWith('claims/'));
    for (const name of [...claims, ...losses.claims.map((id) => `claims/${id}.json`)])
      this.put(name, FOUND_CLAIM, 'the worktree');

    if ((await this.tasks()) || files.includes(TOTALS)) {
      const totals = recount(ledger, await this.nextSequence());
      if (files.includes(TOTALS)) this.put(TOTALS, totals, "the tasks' own records");
      else await writeCopied(project, TOTALS, totals);
    }
    if (files.includes(PIPELINE_STATE))
      this.put(PIPELINE_STATE, this.pipelineState(), 'the export');
    if (files.includes(COMMAND_RUNS)) this.put(COMMAND_RUNS, this.commandLedger(), 'the export');
    if (files.includes(RECORD)) this.put(RECORD, await this.record(), 'the tasks and the export');
    for (const name of files.filter((one) => one.startsWith('ledger/'))) {
      if (readCopied(project, name) === LOST) giveUp(project, name, 'Liza goes on without it.');
    }
  }
}

async function rebuild(project: Project, wanted: string[]): Promise<void> {
  const losses = findLosses(project);
  const missing = wanted.filter((name) => readCopied(project, name, String) === undefined);
  losses.files = [...new Set([...losses.files, ...missing])];
  if (
    losses.tasks.length ||
    losses.files.some((name) => name === PIPELINE_STATE || TASK_FILE.test(name))
  ) {
    // It holds more than a rebuilt ledger does, and the worker will write over it.
    const file = exportPath(project);
    await unlessMissing(cp(file, join(dirname(file), `state.before-mending.${Date.now()}.yaml`)));
  }
  await new Rebuilding(project, losses, await salvage(project)).all();
}

const [, , described = '', ...wanted] = process.argv;
const project = JSON.parse(described) as Project;
onMended((line) => process.stdout.write(`${line}\0`));
await withLock(join(project.store, 'locks', 'mending'), () => rebuild(project, wanted)).catch(
  (error: unknown) => {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  },
);
