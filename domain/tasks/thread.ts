import type { Text } from '../engine/text.js';
import type { HistoryEntry, Task } from '../engine/task/task.js';

const THREAD = /^(rejected|approved|blocked|unblocked|changes_requested|ci_failed|\w*checkpoint)/;

export interface Remark {
  entry: HistoryEntry;
  words: string;
}

/** What doer, reviewers and people have said to each other, and the events that `also` fits. */
export function threadOf({ history }: Task, read: (text: Text) => string, also?: RegExp): Remark[] {
  const wordsOf = ({ checkpoint, reason }: HistoryEntry): string =>
    checkpoint ? intentIn(read(checkpoint)) : read(reason ?? '');
  return history
    .filter(({ event }) => THREAD.test(event) || also?.test(event))
    .map((entry) => ({ entry, words: wordsOf(entry) }));
}

function intentIn(checkpoint: string): string {
  try {
    return (JSON.parse(checkpoint) as { intent?: string }).intent ?? '';
  } catch {
    // Of a long text that the store has lost, only the beginning is left.
    return checkpoint;
  }
}
