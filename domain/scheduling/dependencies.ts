import { listSome } from '../engine/text.js';

/** A cycle that can be reached from `starts`, with its first id repeated at the end. */
export function findCycle(
  starts: readonly string[],
  edgesOf: (id: string) => readonly string[],
): string[] | undefined {
  const cleared = new Set<string>();
  // No recursion: a chain of ten thousand tasks would overflow the stack.
  for (const start of starts) {
    const path = [{ id: start, ahead: [...edgesOf(start)] }];
    const onPath = new Set([start]);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.ahead.pop();
      if (next === undefined) {
        cleared.add(top.id);
        onPath.delete(top.id);
        path.pop();
      } else if (onPath.has(next)) {
        const ids = path.map(({ id }) => id);
        return [...ids.slice(ids.indexOf(next)), next];
      } else if (!cleared.has(next)) {
        onPath.add(next);
        path.push({ id: next, ahead: [...edgesOf(next)] });
      }
    }
  }
  return undefined;
}

/** Why these tasks cannot join a board that has `existing` ids, if so. */
export function refuseBatch(
  batch: readonly { id: string; dependsOn: string[] }[],
  existing: readonly string[],
): string | undefined {
  // Ids name folders and branches, and on some disks those ignore letter case.
  const onBoard = new Map(existing.map((id) => [id.toLowerCase(), id]));
  const inBatch = new Set<string>();
  for (const { id } of batch) {
    const taken = onBoard.get(id.toLowerCase());
    if (taken) return `A task with the id ${taken} already exists. Choose another id.`;
    if (inBatch.has(id.toLowerCase())) {
      return `The id ${id} is a duplicate: it appears twice in the list. Rename one.`;
    }
    inBatch.add(id.toLowerCase());
  }
  const edges = new Map(batch.map((task) => [task.id, task.dependsOn]));
  const known = new Set([...existing, ...edges.keys()]);
  for (const task of batch) {
    const unknown = task.dependsOn.filter((id) => !known.has(id));
    if (unknown.length) {
      const names = listSome(unknown);
      return `Task ${task.id} depends on ${names}, which is not a task. Add it, or mend the id.`;
    }
  }
  const cycle = findCycle([...edges.keys()], (id) => edges.get(id) ?? []);
  return cycle && `The dependencies form a cycle: ${cycle.join(' → ')}. Remove one of them.`;
}
