import { paneOf, type Pane, type PaneScene } from './engine/panes.js';
import type { Shelf, WorkProject, ShelfEntry } from './shelf.js';
import { readSign, type AgentState } from './signs.js';

export const GLYPHS: Record<AgentState, string> = {
  working: '◉',
  'needs-you': '◆',
  done: '✔',
  idle: '○',
  error: '✖',
};

export interface ListedWorktree extends ShelfEntry {
  state: AgentState;
  running: boolean;
  shown: boolean;
}

function stateOf(id: string, pane?: Pane): AgentState {
  if (!pane) return 'idle';
  if (pane.exitCode !== undefined) return pane.exitCode ? 'error' : 'idle';
  return readSign(id)?.state ?? 'idle';
}

/** Those that stand alone come first, and then each group. */
export const inOrder = (projects: WorkProject[]): WorkProject[] =>
  projects.toSorted((a, b) => (a.group ?? '').localeCompare(b.group ?? ''));

export const listOf = (shelf: Shelf, scene: PaneScene): ListedWorktree[] =>
  inOrder(shelf.projects).flatMap(({ name }) =>
    shelf.worktrees
      .filter(({ project }) => project === name)
      .map((worktree) => {
        const pane = paneOf(scene, worktree.id);
        const running = Boolean(pane && pane.exitCode === undefined);
        return {
          ...worktree,
          state: stateOf(worktree.id, pane),
          running,
          shown: Boolean(pane?.isShown),
        };
      }),
  );

/** Round from the one that is shown. One that needs the person comes before one that is done. */
export function nextFor(listed: ListedWorktree[]): ListedWorktree | undefined {
  const at = listed.findIndex(({ shown }) => shown);
  const round = [...listed.slice(at + 1), ...listed.slice(0, Math.max(at, 0))];
  return (['needs-you', 'error', 'done'] as const).flatMap((wanted) =>
    round.filter(({ state }) => state === wanted),
  )[0];
}
