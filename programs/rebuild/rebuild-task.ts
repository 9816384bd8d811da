import { ExportedTask } from '../../domain/board/exported-task.js';
import { rolePairOf, type Pipeline } from '../../domain/input/pipeline/pipeline.js';
import { taskBranch } from '../../domain/engine/names.js';
import { isOrchestrationId } from '../../domain/engine/task/orchestration.js';
import type { RunRecord } from '../../domain/engine/task/run.js';
import { createTask, type Task } from '../../domain/engine/task/task.js';
import { settleRun } from '../../adapters/runs/settle.js';
import { agentJob } from '../../adapters/runs/run-plan.js';
import { REBUILT } from '../../adapters/store/ledger-writer.js';
import { revive } from '../../adapters/project/revive.js';
import type { RepoContext } from '../../adapters/project/repo-context.js';
import { liveProcess } from '../../adapters/jobs/job.js';
import { stepFolder, stepsOf } from '../../adapters/store/step-folder.js';

interface Traces {
  id: string;
  sequence: number;
  /** Its row in the export, if that is left. */
  row?: Record<string, unknown>;
  landing?: string;
  /** Whether the ledger had it among the finished or the deleted. */
  hadEnded: boolean;
  pipeline: Pipeline;
}

/** For a task of which only the name, the branch and the runs are left. */
function bareRow({ id, landing, hadEnded }: Traces): Record<string, unknown> {
  const lost = 'Its record was lost with every copy';
  const ended = landing ? 'MERGED' : 'ABANDONED';
  return {
    id,
    status: landing || hadEnded || isOrchestrationId(id) ? ended : 'BLOCKED',
    description: `${id} (the description was lost)`,
    iteration: 1,
    rescope_reason: `${lost}.`,
    blocked_reason: `${lost}. Any work is on ${taskBranch(id)}. Say in your guidance what it is to do.`,
  };
}

/** The export is a moment behind, and the step folders know what each run cost. */
async function withLaterRuns({ project }: RepoContext, task: Task): Promise<RunRecord[]> {
  const runs = [...task.runs];
  for (const step of await stepsOf(project, task)) {
    const address = { ...task, step };
    if (runs.some((run) => run.step === step)) continue;
    if (await liveProcess(agentJob(stepFolder(project, address)))) continue;
    const run = await settleRun(project, address);
    if (run) runs.push(run);
  }
  return runs;
}

/** As an import would make it: no approval counts, and only git can say that it merged. */
export async function rebuildTask(place: RepoContext, traces: Traces): Promise<Task> {
  const { id, sequence, landing, pipeline } = traces;
  const bare = bareRow(traces);
  // A row that was cut short has lost its history, which comes last, and perhaps what it asks for.
  const row = ExportedTask.parse(
    traces.row?.history ? traces.row : { ...bare, ...traces.row, status: bare.status },
  );
  const isKnown = Object.hasOwn(pipeline['role-pairs'], row.role_pair ?? '');
  const pair = rolePairOf(pipeline, isKnown ? row.role_pair : undefined);
  const { past, ...given } = await revive(place, row, { pair, landing, isUpstream: false });
  const time = new Date().toISOString();
  const task = { ...createTask(given, { sequence, batch: REBUILT, created: time }), ...past };
  return {
    ...task,
    // A step that has a folder would be taken for done.
    step: Math.max(0, ...(await stepsOf(place.project, { id, sequence }))) + 1,
    runs: await withLaterRuns(place, task),
    history: [...task.history.slice(0, -1), { time, event: REBUILT }],
  };
}
