import { overlaps, scopePaths } from './scope.js';
import { isDelivered, type Assignment, type Phase } from '../task/task.js';

/** Finds any task on the board, finished ones too. */
export type FindTask = (id: string) => { phase: Phase } | undefined;

/** What `id` stands for now: itself, or whatever superseded it. */
export function successors(id: string, find: FindTask, seen = new Set<string>()): string[] {
  const phase = find(id)?.phase;
  if (phase?.name !== 'superseded' || !phase.by.length || seen.has(id)) return [id];
  return phase.by.flatMap((next) => successors(next, find, new Set(seen).add(id)));
}

export function unmetDependencies(task: Assignment, find: FindTask): string[] {
  const current = new Set(task.dependsOn.flatMap((id) => successors(id, find)));
  // A replacement may name the very task that it replaces.
  return [...current].filter((id) => id !== task.id && !isDelivered(find(id)?.phase));
}

/** The task's own dependencies that can never be met. */
export const deadDependencies = (task: Assignment, find: FindTask): string[] =>
  task.dependsOn.filter((dependency) =>
    successors(dependency, find).some((id) => {
      const phase = find(id)?.phase;
      return (
        !phase ||
        (['abandoned', 'superseded', 'merged'].includes(phase.name) && !isDelivered(phase))
      );
    }),
  );

/** Takes `limit` of the ready tasks. Within a priority, one whose scope is clear goes first. */
export function pickApart<T extends Assignment>(
  ready: readonly T[],
  underWay: readonly T[],
  limit: number,
): T[] {
  const pathsOf = ({ scope }: T): string[] =>
    (typeof scope === 'string' && scopePaths(scope)) || [];
  const busy = underWay.flatMap(pathsOf);
  const rest = [...ready];
  const picked: T[] = [];
  while (picked.length < limit && rest[0]) {
    const { priority } = rest[0];
    const clear = rest.findIndex(
      (task) => task.priority === priority && !overlaps(pathsOf(task), busy),
    );
    const taken = rest.splice(Math.max(clear, 0), 1);
    picked.push(...taken);
    busy.push(...taken.flatMap(pathsOf));
  }
  return picked;
}

/** All tasks that depend on `id`, directly or through others. */
export function dependantsOf<T extends Assignment>(id: string, tasks: readonly T[]): T[] {
  const reached = new Set([id]);
  for (const next of reached) {
    for (const task of tasks) if (task.dependsOn.includes(next)) reached.add(task.id);
  }
  return tasks.filter((task) => task.id !== id && reached.has(task.id));
}
