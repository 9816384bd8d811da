import { pathOf } from '../../adapters/jobs/job-record.js';
import { entriesIn, processListOf } from '../../adapters/jobs/process-list.js';
import { readClocks } from '../../adapters/jobs/progress.js';
import { contestedFiles } from '../../adapters/project/contested-files.js';
import type { Project } from '../../adapters/project/project.js';
import { currentTrouble, liveWorker } from '../../adapters/project/worker-presence.js';
import type { Ledger } from '../../adapters/store/ledger.js';
import { fullDisk } from '../../adapters/system/disk.js';
import { agentsOf, type AgentRow } from '../../domain/board/agents.js';
import { sumUsage, type Usage } from '../../domain/engine/budget/usage.js';
import type { Hold } from '../../domain/engine/merge.js';
import { hostNameOf } from '../../domain/engine/project/hosts.js';
import type { Mode } from '../../domain/engine/project/project.js';
import { standingOf, type TaskStanding } from '../../domain/engine/project/waits.js';
import { nextStep } from '../../domain/engine/task/step.js';
import { isFinished, statusOf, type Task, usageOf } from '../../domain/engine/task/task.js';
import { headline } from '../../domain/engine/text.js';
import { rivalOf } from '../../domain/scheduling/rivals.js';
import { isStopPending } from '../../worker/pending-stop.js';
import { indent } from '../output/terminal.js';
import { withSnakeCase } from '../shared/snake-case.js';

export interface OpenRow extends TaskStanding {
  id: string;
  status: string;
  iteration: number;
  summary: string;
  /** Absent at the project's home. */
  host?: string;
}

/** The board at a glance. Its cost does not grow with the number of finished tasks. */
export interface Overview {
  mode: Mode;
  modeReason?: string;
  workerPid?: number;
  counts: Record<string, number>;
  usage: Usage;
  holds: Hold[];
  agents: AgentRow[];
  tasks: OpenRow[];
}

/** The jobs that were ended on a disk too full to take their result. */
async function runawaysOf(project: Project): Promise<string[]> {
  return [...(await entriesIn(processListOf(project))).values()].flatMap((entry) => {
    const ending = 'job' in entry && readClocks(pathOf(entry.job, 'progress'))?.ending;
    return ending && ending.type === 'runaway'
      ? `A job was ended because it ${ending.reason}.`
      : [];
  });
}

/** What keeps the worker itself from going on. It tries again without being asked. */
export async function obstacleOf({ project }: Ledger): Promise<Hold | undefined> {
  const full = await fullDisk([project.root, project.home]);
  if (full) {
    const reason = [`The disk of ${full} is full.`, ...(await runawaysOf(project))].join(' ');
    return { kind: 'fault', reason, next: 'free some space' };
  }
  const trouble = await currentTrouble(project);
  return trouble
    ? { kind: 'fault', reason: trouble, next: 'mend that; Liza keeps trying' }
    : undefined;
}

function trackerHold(ledger: Ledger): Hold | undefined {
  const { trouble } = ledger.intake();
  const next = trouble?.needsPerson
    ? 'mend that (liza doctor helps), then liza run'
    : 'Liza tries again by itself';
  return trouble && { kind: 'tracker', reason: trouble.reason, next };
}

export async function overviewOf(ledger: Ledger): Promise<Overview> {
  const [worker, obstacle] = await Promise.all([liveWorker(ledger.project), obstacleOf(ledger)]);
  const record = ledger.record();
  const open = ledger.openTasks().filter((task) => !isFinished(task));
  const totals = ledger.totals();
  const known = new Map<string, Task | undefined>(open.map((task) => [task.id, task]));
  const find = (id: string): Task | undefined => {
    if (!known.has(id)) known.set(id, ledger.task(id));
    return known.get(id);
  };

  const assessments = new Map(Object.entries(ledger.pipelineState().assessments));
  const counts = { ...totals.statuses };
  for (const status of open.filter(({ agenda }) => !agenda).map(statusOf))
    counts[status] = (counts[status] ?? 0) + 1;
  const holds = (record?.holds ?? []).filter(({ kind }) => kind !== 'budget' || open.length);
  const contested = await contestedFiles(ledger.project);
  const hosts = new Map(record?.tasks.map((task) => [task.summary.id, hostNameOf(task)]));
  const underWay = open.filter((task) => hosts.has(task.id) && nextStep(task));
  return {
    mode: isStopPending(ledger.project) ? 'stopped' : (record?.mode ?? 'idle'),
    modeReason: record?.modeReason,
    workerPid: worker?.pid,
    counts,
    usage: sumUsage([
      totals.usage,
      ...open.map(usageOf),
      ...ledger.commandLedger().runs.map(({ usage }) => usage),
    ]),
    holds: [obstacle, trackerHold(ledger), ...withSnakeCase(holds)].filter(
      (hold) => hold !== undefined,
    ),
    agents: open.flatMap((task) => agentsOf(task, record)),
    tasks: open.map((task) => ({
      id: task.id,
      status: statusOf(task),
      iteration: task.iteration,
      summary: headline(task.description),
      ...(hosts.get(task.id) && { host: hosts.get(task.id) }),
      ...standingOf(task, {
        record,
        hasWorker: Boolean(worker),
        find,
        assessment: assessments.get(task.id),
        pullWait: ledger.pullWait(task),
        rival: rivalOf(task, underWay, contested),
      }),
    })),
  };
}

/** The holds and tasks that wait for a person, each with the command that ends the wait. */
export function needsYou({ holds, tasks }: Overview): string[] {
  const stuck = tasks.filter(({ state }) => state === 'needs-person');
  const entries = [
    ...holds.map(({ reason, next }) => `${reason}\n→ ${next}`),
    ...stuck.map(({ id, reason, next }) => `${id}: ${reason}\n→ ${next}`),
  ];
  return entries.length ? ['Needs you:', ...entries.map((entry) => indent(entry))] : [];
}
