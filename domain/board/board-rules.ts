import { taskIdProblem } from '../input/task-id.js';
import type { Pipeline } from '../input/pipeline/schema.js';
import { quoted, shown, suggestion } from '../wording.js';
import { findCycle } from '../scheduling/dependencies.js';
import { LizaError } from '../engine/errors.js';
import { rolePairOf } from '../input/pipeline/pipeline.js';
import { soundSubtasks } from '../requests/subtasks.js';
import { TASK_TYPES } from '../tasks/draft.js';
import type { ExportedTask } from './exported-task.js';
import { isOver, stageOf } from './stages.js';

export interface Fault {
  /** Its number in docs/upstream.md. */
  rule: number;
  task?: string;
  /** The cause, then the fix. */
  message: string;
}

export const taskFault = (rule: number, { id }: ExportedTask, message: string): Fault => ({
  rule,
  task: id,
  message: `Task ${shown(id)} ${message}`,
});

/** A task that has begun or ended no longer waits, so a dependency of it may have been deleted. */
export const stillWaits = (task: ExportedTask, pipeline?: Pipeline): boolean =>
  !task.iteration && !isOver(stageOf(task.status, pipeline));

/** What makes a board unfit to work from, whoever wrote it. `known` are ids that exist elsewhere. */
export function structureFaults(
  tasks: ExportedTask[],
  { pipeline, known = [] }: { pipeline?: Pipeline; known?: string[] },
): Fault[] {
  const edges = new Map(tasks.map(({ id, depends_on }) => [id, depends_on]));
  const ids = new Set([...known, ...edges.keys()]);
  const seen = new Set<string>();
  const faults: Fault[] = [];
  for (const task of tasks) {
    const fault = (rule: number, message: string): number =>
      faults.push(taskFault(rule, task, message));
    const problem = taskIdProblem(task.id);
    if (problem) fault(1, `has an id that ${problem}`);
    if (seen.has(task.id.toLowerCase())) fault(1, 'is a duplicate. Rename one of the two.');
    seen.add(task.id.toLowerCase());
    if (!task.description) fault(2, 'has no description. Add one.');
    // A misspelt `coding` would let the task past the gates that only code must pass.
    const { type = 'coding' } = task;
    if (!TASK_TYPES.some((known) => known === type)) {
      fault(2, `has the unknown type ${quoted(type)}. ${suggestion(type, TASK_TYPES)}`);
    }
    for (const id of stillWaits(task, pipeline) ? task.depends_on : []) {
      if (ids.has(id)) continue;
      fault(7, `depends on ${shown(id)}, which is not a task. Add it, or drop the dependency.`);
    }
  }
  for (;;) {
    const cycle = findCycle([...edges.keys()], (id) => edges.get(id) ?? []);
    if (!cycle?.[0]) return faults;
    const message = `The dependencies form a cycle: ${cycle.map(shown).join(' → ')}. Remove one of them.`;
    faults.push({ rule: 7, task: cycle[0], message });
    for (const id of cycle) edges.delete(id);
  }
}

/** Output that a transition has yet to make tasks from must be as sound as an agent's. */
export function outputFaults(tasks: ExportedTask[], pipeline: Pipeline): Fault[] {
  const parents = new Set(tasks.flatMap((task) => task.parents));
  return tasks.flatMap((task) => {
    if (!task.output || parents.has(task.id)) return [];
    const { routes = [] } = rolePairOf(pipeline, task.role_pair);
    if (!routes.some(({ cardinality }) => cardinality === 'per-subtask')) return [];
    try {
      soundSubtasks(task.output, 'output');
      return [];
    } catch (error) {
      if (!(error instanceof LizaError)) throw error;
      return taskFault(2, task, `has output that no task can be made from: ${error.message}`);
    }
  });
}
