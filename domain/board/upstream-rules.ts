import { downstreamOf } from '../input/pipeline/graph.js';
import type { Pipeline } from '../input/pipeline/schema.js';
import { quoted, shown } from '../wording.js';
import type { BoardFile } from './board-file.js';
import { taskFault, type Fault } from './board-rules.js';
import type { ExportedTask } from './exported-task.js';
import { isOver, pairNameOf, stageOf, type Stage } from './stages.js';

// The rules that only upstream's boards can break: Liza keeps no leases, and needs no spec.

const REASON_BYTES = 4096;
const IN_REVIEW: Stage[] = ['reviewing', 'reviewing-2'];
const SUBMITTED: Stage[] = ['submitted', ...IN_REVIEW, 'partially-approved', 'approved'];

const NEEDS: [rule: number, stages: Stage[], keys: (keyof ExportedTask)[]][] = [
  [3, ['executing'], ['assigned_to', 'worktree', 'lease_expires', 'base_commit']],
  [4, SUBMITTED, ['review_commit']],
  [4, IN_REVIEW, ['reviewing_by', 'review_lease_expires']],
  [5, ['rejected'], ['rejection_reason']],
  [5, ['blocked'], ['blocked_reason', 'blocked_questions']],
  [5, ['superseded'], ['rescope_reason']],
];

export const unknownStatuses = (tasks: ExportedTask[], pipeline?: Pipeline): Fault[] =>
  tasks
    .filter(({ status }) => !stageOf(status, pipeline))
    .map((task) =>
      taskFault(6, task, `has the unknown status ${quoted(task.status)}. Use one of its pair's.`),
    );

function* fieldFaults(task: ExportedTask, stage: Stage): Generator<[number, string]> {
  const is = `is ${shown(task.status)}`;
  const needs: typeof NEEDS = stage === 'draft' ? [] : [[2, [stage], ['done_when', 'spec_ref']]];
  for (const [rule, stages, keys] of [...needs, ...NEEDS]) {
    const missing = keys
      .filter((key) => (Array.isArray(task[key]) ? !task[key].length : !task[key]))
      .filter((key) => key !== 'base_commit' || !task.integration_fix);
    if (!stages.includes(stage) || !missing.length) continue;
    yield [rule, `${is} and has no ${missing.join(', ')}. Add what is missing.`];
  }
  if ((stage === 'draft' || stage === 'initial') && task.assigned_to) {
    yield [3, `${is} and yet assigned. Remove assigned_to.`];
  }
  if (new TextEncoder().encode(task.rejection_reason).length > REASON_BYTES) {
    yield [5, `has a rejection_reason of more than ${REASON_BYTES} bytes. Shorten it.`];
  }
  if (stage === 'merged' && task.worktree) yield [5, `${is} and has a worktree. Remove that key.`];
  if (new Set(task.failed_by).size < task.failed_by.length) {
    yield [13, 'names an agent twice in failed_by. Remove the repeat.'];
  }
  if (task.integration_fix && !task.history.some(({ event }) => event === 'integration_failed')) {
    yield [13, 'has integration_fix and no integration_failed event. Remove integration_fix.'];
  }
  const handoff = stage === 'merged' ? 'completion' : SUBMITTED.includes(stage) && 'submission';
  if (handoff && !task.handoff_events.some(({ trigger }) => trigger === handoff)) {
    yield [14, `${is} and has no ${handoff} in handoff_events. Add one.`];
  }
}

function dependencyFaults(tasks: ExportedTask[], pipeline?: Pipeline): Fault[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return tasks.flatMap((task) => {
    const stage = stageOf(task.status, pipeline);
    const pair = pairNameOf(task, pipeline);
    if (isOver(stage) || !task.depends_on.length) return [];
    const downstream = pipeline && pair ? downstreamOf(pipeline, pair) : new Set();
    return task.depends_on.flatMap((id) => {
      const other = byId.get(id);
      const fault = (why: string): Fault =>
        taskFault(7, task, `depends on ${shown(id)}, ${why}. Drop the dependency.`);
      if (!other) return [];
      if (downstream.has(pairNameOf(other, pipeline))) return fault('a later step of the pipeline');
      return stage === 'executing' && other.status !== 'MERGED'
        ? fault('and was claimed before that merged')
        : [];
    });
  });
}

function agentFaults({ tasks, agents }: BoardFile, pipeline?: Pipeline): Fault[] {
  const faults: Fault[] = [];
  const busy = new Set<string>();
  for (const task of tasks) {
    const agent = task.assigned_to;
    if (!agent || stageOf(task.status, pipeline) !== 'executing') continue;
    const message = `is the second task that ${shown(agent)} works on. Release one of them.`;
    if (busy.has(agent)) faults.push(taskFault(9, task, message));
    busy.add(agent);
  }
  for (const { id, status, role, current_task: task, lease_expires: lease } of agents) {
    if (status !== 'WORKING' || (lease && (task || role === 'orchestrator'))) continue;
    const message = `Agent ${shown(id)} is WORKING without a current_task and a lease_expires. Set it IDLE.`;
    faults.push({ rule: 9, task, message });
  }
  const orchestrators = agents.filter(({ role }) => role === 'orchestrator');
  if (orchestrators.length > 1) {
    const names = orchestrators.map(({ id }) => shown(id)).join(', ');
    faults.push({ rule: 9, message: `There is more than one orchestrator: ${names}. Keep one.` });
  }
  return faults;
}

/** The files that unfinished tasks name as their spec. */
export const specFileOf = (task: ExportedTask, pipeline?: Pipeline): string | undefined => {
  const stage = stageOf(task.status, pipeline);
  const isChecked = stage !== 'draft' && !isOver(stage) && !/^\w+:\/\//.test(task.spec_ref ?? '');
  return isChecked ? task.spec_ref?.split('#')[0] : undefined;
};

export function upstreamFaults(
  board: BoardFile,
  { pipeline, missingSpecs = [] }: { pipeline?: Pipeline; missingSpecs?: string[] },
): Fault[] {
  const ofTasks = board.tasks.flatMap((task) => {
    const stage = stageOf(task.status, pipeline);
    const found = stage ? [...fieldFaults(task, stage)] : [];
    const spec = specFileOf(task, pipeline);
    if (spec && missingSpecs.includes(spec)) {
      const fix = 'Mend spec_ref, or add --skip-spec-check.';
      found.push([2, `has the spec ${shown(spec)}, which does not exist. ${fix}`]);
    }
    return found.map(([rule, message]) => taskFault(rule, task, message));
  });
  return [
    ...unknownStatuses(board.tasks, pipeline),
    ...ofTasks,
    ...dependencyFaults(board.tasks, pipeline),
    ...agentFaults(board, pipeline),
  ];
}
