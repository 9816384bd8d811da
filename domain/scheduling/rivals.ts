import { scopePaths } from '../engine/project/scope.js';
import type { Assignment } from '../engine/task/task.js';
import { previewOf } from '../engine/text.js';
import { pathsIn } from '../memory/terms.js';

/** A scope that is a whole folder says too little, so only a file that the task names counts. */
function named({ description, scope = '' }: Assignment, contested: string[]): string[] {
  const names = [...pathsIn(previewOf(description)), ...(scopePaths(previewOf(scope)) ?? [])];
  return contested.filter((file) => names.some((name) => `/${file}`.endsWith(`/${name}`)));
}

/** The task under way that would fight with `task` over a file in which others have conflicted. */
export function rivalOf(
  task: Assignment,
  underWay: readonly Assignment[],
  contested: string[],
): { id: string; file: string } | undefined {
  const own = contested.length ? named(task, contested) : [];
  // One that waits for its subtasks or its pull request could hold the others for good.
  for (const other of own.length
    ? underWay.filter(({ fork, delivery }) => !fork && !delivery)
    : []) {
    const [file] = named(other, own);
    if (file && other.id !== task.id) return { id: other.id, file };
  }
  return undefined;
}
