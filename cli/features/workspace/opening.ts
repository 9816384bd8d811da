import { startAgent } from './agents.js';
import { paneOf, sceneNow, showPane } from './engine/panes.js';
import type { ShelfEntry } from './shelf.js';
import { markSeen } from './signs.js';
import { checkOut } from './worktrees.js';

export async function restart(worktree: ShelfEntry): Promise<void> {
  await checkOut(worktree);
  await startAgent(worktree);
}

/** Shows it, and gives it the keys. One that a reboot has left with no screen is resumed. */
export async function open(worktree: ShelfEntry): Promise<void> {
  const scene = await sceneNow();
  if (!paneOf(scene, worktree.id)) await restart(worktree);
  const leaving = scene.isWatched && scene.panes.find(({ isShown }) => isShown)?.owner;
  for (const id of [leaving, worktree.id]) if (id) markSeen(id);
  await showPane(worktree.id);
}
