import type { Catalog, CatalogEntry, WorkProject } from './catalog.js';
import { type Pane, type PaneLayout, paneOf } from './engine/panes.js';
import { type AgentState, readSign } from './signs.js';

export const GLYPHS: Record<AgentState, string> = {
  working: '◉',
  'needs-you': '◆',
  done: '✔',
  idle: '○',
  error: '✖',
};

export interface ListedWorktree extends CatalogEntry {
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

export const listOf = (catalog: Catalog, layout: PaneLayout): ListedWorktree[] =>
  inOrder(catalog.projects).flatMap(({ name }) =>
    catalog.worktrees
      .filter(({ project }) => project === name)
      .map((worktree) => {
        const pane = paneOf(layout, worktree.id);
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
