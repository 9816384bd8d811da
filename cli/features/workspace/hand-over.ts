import { Commands } from '../dashboard/input/commands.js';
import { changeShelf, worktreeNamed, type ShelfEntry } from './shelf.js';

/** Gives the worktree's files, as they are now, to `liza review`. Answers the id of their task. */
export async function handOver(
  { id, path, task }: ShelfEntry,
  isForPull: boolean,
): Promise<string> {
  const flags = ['--detach', ...(task ? [`--desc=${task}`] : []), ...(isForPull ? ['--pr'] : [])];
  const { task: review } = await new Commands(path).result<{ task: string }>('review', ...flags);
  await changeShelf((shelf) => (worktreeNamed(shelf, id).review = review));
  return review;
}
