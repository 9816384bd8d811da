import { setTimeout as sleep } from 'node:timers/promises';
import { identify, isAlive } from '../../../../adapters/system/process-identity.js';
import { tmux } from './tmux.js';

// The session `ui` has one window: the sidebar, and beside it whichever pane is shown.
// Every other pane waits in a window of the session `agents`, and is swapped in.

export const SIDEBAR = 'sidebar';
export const WELCOME = 'welcome';
export const SIDEBAR_COLUMNS = '28';
export const [SIDEBAR_PANE, SHOWN_PANE] = ['ui:0.0', 'ui:0.1'];
const GRACE_MS = 3000;

export interface Pane {
  pane: string;
  /** A worktree's id, SIDEBAR or WELCOME. */
  owner: string;
  pid: number;
  isShown: boolean;
  hasKeys: boolean;
  /** Absent while its program runs. */
  exitCode?: number;
  size: [width: string, height: string];
}

export interface PaneLayout {
  panes: Pane[];
  /** Whether a terminal shows the workspace, and has the focus as far as it tells. */
  isWatched: boolean;
}

const FIELDS = [
  'pane_id',
  '@owner',
  'pane_pid',
  'session_name',
  'pane_active',
  'pane_dead',
  'pane_dead_status',
  'pane_width',
  'pane_height',
];

export async function currentLayout(): Promise<PaneLayout> {
  const format = FIELDS.map((field) => `#{${field}}`).join(' ');
  const ask = (...first: string[][]): Promise<string | undefined> =>
    tmux(...first, ['list-panes', '-a', '-F', format], ['list-clients', '-F', '#{client_flags}']);
  let said = await ask();
  // tmux can miss the end of a pane's program, and learns its status when another child ends.
  if (said?.includes(' 1  ')) said = await ask(['run-shell', 'true']);
  const lines = said?.split('\n') ?? [];
  const panes = lines
    .filter((line) => line.startsWith('%'))
    .map((line): Pane => {
      const [pane = '', owner = '', pid, session, active, dead, status, width = '', height = ''] =
        line.split(' ');
      const isShown = session === 'ui' && owner !== SIDEBAR;
      // One that a signal has ended has no status.
      const exitCode = dead === '1' ? Number(status || 1) : undefined;
      return {
        pane,
        owner,
        pid: Number(pid),
        isShown,
        hasKeys: session === 'ui' && active === '1',
        exitCode,
        size: [width, height],
      };
    });
  return {
    panes,
    isWatched: lines.some((line) => !line.startsWith('%') && line.includes('focused')),
  };
}

export const paneOf = ({ panes }: PaneLayout, owner: string): Pane | undefined =>
  panes.find((pane) => pane.owner === owner);

const sizeFlags = ({ panes }: PaneLayout): string[] => {
  const [width, height] = panes.find(({ isShown }) => isShown)?.size ?? ['80', '24'];
  return ['-x', width, '-y', height];
};

/** `variable` is NAME=value. */
export async function startPane(owner: string, command: string[], variable: string): Promise<void> {
  const layout = await currentLayout();
  const { pane } = paneOf(layout, owner) ?? {};
  const start = ['-e', variable, '--', ...command];
  if (pane) await tmux(['respawn-pane', '-k', '-t', pane, ...start]);
  // The new window becomes its session's current one, which the next commands mean.
  else
    await tmux(
      ['new-window', '-t', 'agents:', ...start],
      ['set-option', '-p', '-t', 'agents:', '@owner', owner],
      ['resize-window', '-t', 'agents:', ...sizeFlags(layout)],
    );
}

export async function showPane(owner: string, takesKeys = true): Promise<void> {
  const layout = await currentLayout();
  const { pane, isShown } = paneOf(layout, owner) ?? {};
  if (!pane) return;
  // The pane that leaves keeps its size, or its program would draw itself anew.
  const swap = [
    ['resize-window', '-t', pane, ...sizeFlags(layout)],
    ['swap-pane', '-d', '-s', pane, '-t', SHOWN_PANE],
  ];
  await tmux(...(isShown ? [] : swap), [
    'select-pane',
    '-t',
    takesKeys ? SHOWN_PANE : SIDEBAR_PANE,
  ]);
}

async function endGroup(pid: number): Promise<void> {
  const leader = identify(pid);
  const signal = (name: NodeJS.Signals): void => {
    try {
      process.kill(-pid, name);
    } catch {
      // The group is gone.
    }
  };
  if (!leader) return;
  signal('SIGHUP');
  for (const until = Date.now() + GRACE_MS; isAlive(leader) && Date.now() < until;) await sleep(25);
  signal('SIGKILL');
}

export async function stopPane(owner: string): Promise<void> {
  const { pane, pid, exitCode } = paneOf(await currentLayout(), owner) ?? {};
  if (!pane || !pid || exitCode !== undefined) return;
  // Unowned for the moment, so that its end is not taken for a failure.
  await tmux(['set-option', '-p', '-t', pane, '@owner', 'stopping']);
  await endGroup(pid);
  await tmux(
    ['respawn-pane', '-k', '-t', pane, '--', 'echo', 'Stopped. In the sidebar, r starts it again.'],
    ['set-option', '-p', '-t', pane, '@owner', owner],
  );
}

export async function dropPane(owner: string): Promise<void> {
  const { pane, isShown } = paneOf(await currentLayout(), owner) ?? {};
  if (isShown) await showPane(WELCOME, false);
  if (pane) await tmux(['kill-pane', '-t', pane]);
}

export const screenOf = async ({ pane }: Pane): Promise<string> =>
  (await tmux(['capture-pane', '-p', '-t', pane])) ?? '';
