import { startAgent } from './agents.js';
import type { CatalogEntry } from './catalog.js';
import { currentLayout, paneOf, showPane } from './engine/panes.js';
import { markSeen } from './signs.js';
import { checkOut } from './worktrees.js';

export async function restart(worktree: CatalogEntry): Promise<void> {
  await startAgent(worktree, await checkOut(worktree));
}

/** Shows it, and gives it the keys. One that a reboot has left with no screen is resumed. */
export async function open(worktree: CatalogEntry): Promise<void> {
  const layout = await currentLayout();
  if (!paneOf(layout, worktree.id)) await restart(worktree);
  const leaving = layout.isWatched && layout.panes.find(({ isShown }) => isShown)?.owner;
  for (const id of [leaving, worktree.id]) if (id) markSeen(id);
  await showPane(worktree.id);
}
