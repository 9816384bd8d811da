import type { Route } from '../engine/role-pair.js';
import { analysisPairsOf, taskTypeOf } from '../input/pipeline/graph.js';
import { rolePairOf, type Pipeline } from '../input/pipeline/pipeline.js';
import { instanceKey, type PipelineState, type StoredSprint } from '../pipeline/state.js';
import type { BoardFile } from './board-file.js';
import type { ExportedTask } from './exported-task.js';
import { isOver, pairNameOf, stageOf } from './stages.js';

// Upstream's board in Liza's terms. It takes the pipeline to tell what has fired.

const sourceOf = ({ id, parents }: ExportedTask, { cardinality }: Route): string =>
  cardinality === 'many-to-one' ? (parents[0] ?? id) : id;

/** A transition has fired if its task says so, or has children where it leads. */
function instancesOf(tasks: ExportedTask[], pipeline: Pipeline): PipelineState['instances'] {
  const instances: PipelineState['instances'] = {};
  for (const task of tasks) {
    for (const route of rolePairOf(pipeline, task.role_pair).routes ?? []) {
      const children = tasks
        .filter(({ parents, role_pair }) => role_pair === route.to && parents.includes(task.id))
        .map(({ id }) => id);
      const { [route.name]: isExecuted, replanned } = task.transitions_executed ?? {};
      if (!children.length && !isExecuted && !replanned) continue;
      // One sibling that was planned anew says nothing of the others.
      if (replanned && route.cardinality === 'many-to-one') continue;
      const key = instanceKey(sourceOf(task, route), route.name);
      instances[key] = {
        children: [...new Set([...(instances[key]?.children ?? []), ...children])],
      };
    }
  }
  return instances;
}

/** Upstream's first resume marks a sprint COMPLETED, and only the second goes on. */
function sprintOf({ sprint, goal }: Partial<PipelineState>): StoredSprint | undefined {
  if (sprint?.status !== 'COMPLETED' || goal?.status !== 'IN_PROGRESS') return sprint;
  const time = sprint.ended ?? sprint.started ?? goal.created;
  const checkpoint = sprint.checkpoint ?? { trigger: 'REQUESTED', time };
  return { ...sprint, status: 'CHECKPOINT', ended: undefined, checkpoint };
}

export function takeOver(board: BoardFile, pipeline: Pipeline): BoardFile {
  const { goal } = board.pipelineState;
  const tasks = board.tasks.map((task) => {
    const { name } = rolePairOf(pipeline, pairNameOf(task, pipeline));
    return {
      ...task,
      role_pair: name,
      type: task.type ?? taskTypeOf(pipeline, name),
      goal: goal?.id,
    };
  });
  const instances = instancesOf(tasks, pipeline);
  const origins = new Map(
    Object.entries(instances).flatMap(([key, { children = [] }]) =>
      children.map((id) => [id, key]),
    ),
  );
  const merged = new Set(tasks.filter(({ status }) => status === 'MERGED').map(({ id }) => id));
  const { wholes } = analysisPairsOf(pipeline);
  const rounds = tasks
    .filter(({ role_pair }) => wholes.includes(role_pair))
    .map(({ id, base_commit }) => ({ commit: base_commit ?? '', tasks: [id] }));
  const pipelineState = { ...board.pipelineState, instances, goal: goal && { ...goal, rounds } };
  return {
    ...board,
    pipelineState: { ...pipelineState, sprint: sprintOf(pipelineState) },
    tasks: tasks.map((task) => {
      // Upstream can give a dependency to a task that has begun. Liza heeds one only before that.
      const waits =
        !isOver(stageOf(task.status, pipeline)) && task.depends_on.some((id) => !merged.has(id));
      return { ...task, origin: origins.get(task.id), iteration: waits ? 0 : task.iteration };
    }),
  };
}
