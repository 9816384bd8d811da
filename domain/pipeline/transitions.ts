import { activeGoal } from '../engine/pipeline/control.js';
import type { InstanceState, MemberOutcome } from '../engine/pipeline/join.js';
import { successors } from '../engine/project/schedule.js';
import type { Route } from '../engine/role-pair.js';
import { isDelivered, isTerminal, statusOf, type Task } from '../engine/task/task.js';
import type { Subtask } from '../requests/subtask.js';
import { instanceKey } from './state.js';
import type { BoardPass } from './board-pass.js';

/** A transition that has yet to fire for one task, or for one group of siblings. */
export interface TransitionInstance extends InstanceState {
  /** Its children are named after this. */
  source: string;
}

export const subtasksOf = ({ view }: BoardPass, { output }: Task): Subtask[] =>
  output ? (JSON.parse(view.read(output)) as Subtask[]) : [];

/** Whether the task ended in a way that takes this route. */
function takes(pass: BoardPass, task: Task, route: Route): boolean {
  const isClean = statusOf(task) === task.pair.cleanState;
  if (!isDelivered(task.phase) || isClean !== (route.from === 'clean')) return false;
  if (route.cardinality !== 'per-subtask') return true;
  const subtasks = subtasksOf(pass, task);
  const hasShortcut = task.pair.routes?.some(({ when }) => when === 'coding-allocation');
  const isAllocated = hasShortcut && subtasks.some((subtask) => subtask.coding_allocation);
  if (!subtasks.length) return false;
  return !route.when || (route.when === 'coding-allocation') === Boolean(isAllocated);
}

/** Siblings share a parent. Tasks without one are siblings if they were added together. */
function groupsOf(pass: BoardPass, tasks: Task[]): { source: string; members: Task[] }[] {
  const standIns = new Set(
    tasks.flatMap(({ id }) => successors(id, pass.find).filter((next) => next !== id)),
  );
  const groups = new Map<string, { source: string; ids: string[] }>();
  for (const { id, parents, batch } of tasks.filter(({ id }) => !standIns.has(id))) {
    const group = groups.get(parents?.[0] ?? batch) ?? { source: parents?.[0] ?? id, ids: [] };
    group.ids.push(...successors(id, pass.find));
    groups.set(parents?.[0] ?? batch, group);
  }
  return [...groups.values()].map(({ source, ids }) => ({
    source,
    members: [...new Set(ids)].flatMap((id) => pass.find(id) ?? []),
  }));
}

function candidatesOf(pass: BoardPass): { source: string; route: Route; members: Task[] }[] {
  const { goal, pastGoals } = pass.pipelineState;
  const isClosed = (task: Task): boolean =>
    [goal, ...pastGoals].some((one) => one && one.id === task.goal && one.status !== 'IN_PROGRESS');
  const noFollowUp = pass.view.config.noFollowUp || activeGoal(pass.pipelineState)?.noFollowUp;
  const singles = [];
  const joins = new Map<string, { route: Route; tasks: Task[] }>();
  for (const task of pass.view.tasks.those('routed').flatMap(({ id }) => pass.find(id) ?? [])) {
    for (const route of task.pair.routes ?? []) {
      if (isClosed(task) || (route.crosses && noFollowUp)) continue;
      if (route.cardinality === 'many-to-one') {
        const tasks = joins.get(route.name)?.tasks ?? [];
        tasks.push(task);
        joins.set(route.name, { route, tasks });
      } else if (!hasFired(pass, task.id, route) && takes(pass, task, route)) {
        singles.push({ source: task.id, route, members: [task] });
      }
    }
  }
  const groups = [...joins.values()].flatMap(({ route, tasks }) =>
    groupsOf(pass, tasks).map((group) => ({ ...group, route })),
  );
  return [...singles, ...groups.filter(({ source, route }) => !hasFired(pass, source, route))];
}

const hasFired = ({ pipelineState }: BoardPass, source: string, { name }: Route): boolean =>
  pipelineState.instances[instanceKey(source, name)]?.children !== undefined;

/** The tasks, as they stand now, that a parent waited for. */
export const inputsOf = (pass: BoardPass, ids: string[]): string[] =>
  ids.flatMap((id) => successors(id, pass.find));

const outcomeOf = (task: Task): MemberOutcome =>
  isDelivered(task.phase) ? 'delivered' : isTerminal(task) ? 'lost' : 'open';

export function instancesOf(pass: BoardPass): TransitionInstance[] {
  // An imported board can hold children without the record of their transition instance.
  const { tasks } = pass.view;
  const hasBorne = (id: string, { name, to }: Route): boolean =>
    [name, to].some((way) => tasks.hasAny(`born of ${id} by ${way}`));
  const isUnderWay = (task?: Task): boolean => task !== undefined && !isTerminal(task);
  const candidates = candidatesOf(pass).filter(
    ({ members, route }) => !members.some(({ id }) => hasBorne(id, route)),
  );
  return candidates.flatMap(({ source, route, members }) => {
    const key = instanceKey(source, route.name);
    const inputs = route.cardinality === 'many-to-one' ? [] : members.flatMap((m) => m.dependsOn);
    const isToCome = (id: string): boolean =>
      id !== source &&
      (isUnderWay(tasks.get(id)) ||
        candidates.some((other) => other.source === id && other.route.to === route.to));
    if (!members.some(({ phase }) => isDelivered(phase))) return [];
    return {
      key,
      source,
      route,
      members: members.map((task) => ({ id: task.id, outcome: outcomeOf(task) })),
      isReleased: pass.pipelineState.instances[key]?.released !== undefined,
      follows: inputsOf(pass, inputs).some(isToCome),
    };
  });
}

export function release(
  { pipelineState }: BoardPass,
  key: string,
  released: 'proceed' | 'resume',
): void {
  pipelineState.instances[key] = { ...pipelineState.instances[key], released };
}
