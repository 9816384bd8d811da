import type { Task } from '../engine/task/task.js';

/** Tasks, filed under each of the labels that `labelsOf` gives them. */
export class Shelves {
  private readonly shelves = new Map<string, Map<string, Task>>();

  constructor(private readonly labelsOf: (task: Task) => string[]) {}

  replace(before: Task | undefined, task: Task): void {
    for (const label of before ? this.labelsOf(before) : []) {
      const shelf = this.shelves.get(label);
      if (shelf?.delete(task.id) && !shelf.size) this.shelves.delete(label);
    }
    for (const label of this.labelsOf(task)) {
      this.shelves.set(
        label,
        (this.shelves.get(label) ?? new Map<string, Task>()).set(task.id, task),
      );
    }
  }

  count(label: string): number {
    return this.shelves.get(label)?.size ?? 0;
  }

  /** In no particular order. */
  under(label: string): Task[] {
    return [...(this.shelves.get(label)?.values() ?? [])];
  }

  /** For each label in use, one of its tasks. */
  samples(): { label: string; sample: Task }[] {
    return [...this.shelves].flatMap(([label, shelf]) => {
      const [sample] = shelf.values();
      return sample ? { label, sample } : [];
    });
  }
}
