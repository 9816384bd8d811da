import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { buildId } from '../../../../adapters/project/worker-presence.js';
import { writeText } from '../../../../adapters/system/files.js';
import { lizaHome, packagePath, workspacePath } from '../../../../adapters/system/places.js';
import { withLock } from '../../../../adapters/system/process-lock.js';
import { LizaError, serverError } from '../../../../domain/engine/errors.js';
import {
  currentLayout,
  paneOf,
  screenOf,
  SHOWN_PANE,
  SIDEBAR,
  SIDEBAR_COLUMNS,
  SIDEBAR_PANE,
  stopPane,
  WELCOME,
} from './panes.js';
import { ownEnvironment, requireTmux, socket, tmux, tmuxArguments } from './tmux.js';

const IN_SIDEBAR = `#{==:#{@owner},${SIDEBAR}}`;

const SETTINGS = `set -g prefix None
set -g status off
set -g mouse on
set -g escape-time 10
set -g focus-events on
set -g history-limit 20000
set -g default-terminal screen-256color
set -g remain-on-exit on
set -g bell-action any
set -g pane-active-border-style fg=cyan
set -gq remain-on-exit-format ''
set -gq extended-keys on
set -gq set-clipboard on
set -asq terminal-features 'xterm*:extkeys'
unbind -qn MouseDown3Pane
unbind -qn M-MouseDown3Pane
bind -n C-a if -F '${IN_SIDEBAR}' { select-pane -t ${SHOWN_PANE} } { select-pane -t ${SIDEBAR_PANE} ; switch-client -T left }
bind -T left C-a { select-pane -t ${SHOWN_PANE} ; send-keys -t ${SHOWN_PANE} C-a }
bind -T left Any send-keys
set-hook -g window-resized { if -F -t ui:0 '#{window_zoomed_flag}' '' 'resize-pane -t ${SIDEBAR_PANE} -x ${SIDEBAR_COLUMNS}' }
set-hook -g pane-died { if -F '${IN_SIDEBAR}' 'detach-client -s ui' }
`;

const GREETING = `
  Each agent gets a worktree of its own.

  p       adds a project
  n       makes a worktree, and starts its agent
  Enter   opens it
  Ctrl-a  goes between the agent and the sidebar
  q       leaves, while the agents go on
`;

// It stays, because tmux can lose the output of a program that ends at once.
const SHOW_GREETING = ['sh', '-c', 'echo "$0"; stty -echo; exec cat > /dev/null', GREETING];

const sidebarCommand = (): string[] => [
  '-e',
  `LIZA_HOME=${lizaHome()}`,
  '--',
  process.execPath,
  packagePath('dist/bundles/sidebar.mjs'),
];

async function startServer(): Promise<void> {
  const config = workspacePath('tmux.conf');
  await writeText(config, SETTINGS);
  await mkdir(dirname(socket()), { recursive: true, mode: 0o700 });
  const size = [
    '-x',
    String(process.stdout.columns || 120),
    '-y',
    String(process.stdout.rows || 40),
  ];
  await tmux(
    ['-f', config, 'new-session', '-d', '-s', 'agents', '--', 'echo', 'This keeps the session.'],
    ['new-session', '-d', '-s', 'ui', ...size, '--', ...SHOW_GREETING],
    ['set-option', '-p', '-t', 'ui:0', '@owner', WELCOME],
    ['split-window', '-h', '-b', '-l', SIDEBAR_COLUMNS, '-t', 'ui:0', ...sidebarCommand()],
    ['set-option', '-p', '-t', SIDEBAR_PANE, '@owner', SIDEBAR],
    ['set-option', '-g', '@build', buildId()],
  );
}

/** Starts the server, or a sidebar that has died or is of another build. Agents are left running. */
export async function ensureEngine(): Promise<void> {
  await requireTmux();
  await withLock(workspacePath('engine.lock'), async () => {
    const sidebar = paneOf(await currentLayout(), SIDEBAR);
    if (!sidebar) return startServer();
    const isFit =
      sidebar.exitCode === undefined &&
      (await tmux(['show-options', '-gv', '@build'])) === buildId();
    if (!isFit && sidebar.pid !== process.pid)
      await tmux(
        ['respawn-pane', '-k', '-t', sidebar.pane, ...sidebarCommand()],
        ['set-option', '-g', '@build', buildId()],
      );
  });
}

/** Returns when the person leaves. */
export async function attach(): Promise<void> {
  const options = {
    stdio: 'inherit',
    env: ownEnvironment(),
    extendEnv: false,
    reject: false,
  } as const;
  const { failed } = await execa('tmux', tmuxArguments(['attach-session', '-t', 'ui']), options);
  const sidebar = paneOf(await currentLayout(), SIDEBAR);
  if (sidebar?.exitCode !== undefined)
    throw new LizaError(
      'internal',
      `The sidebar has failed. Its agents go on.\n${(await screenOf(sidebar)).trim()}`,
    );
  if (failed)
    throw serverError(
      'tmux has ended, or cannot use this terminal. liza workspace brings the list back, and r resumes an agent.',
    );
}

export const detach = (): Promise<unknown> =>
  tmux(['if-shell', '-F', '-t', 'ui', '#{session_attached}', 'detach-client -s ui']);

export async function stopEngine(): Promise<void> {
  const agents = (await currentLayout()).panes.filter(({ owner }) => owner.includes('/'));
  await Promise.all(agents.map(({ owner }) => stopPane(owner)));
  await tmux(['kill-server']);
}
