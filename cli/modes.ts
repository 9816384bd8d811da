import { askOne } from './output/questions.js';

const MODES = {
  dashboard: 'Add tasks, watch the agents, and answer them',
  workspace: 'Work with agents side by side, each in its own worktree',
  plan: 'Split a goal into issues, with an agent',
  setup: 'Set this repository up for goals, tickets or pairing',
  help: 'List every command',
};
const COMMANDS: Record<string, string[]> = {
  dashboard: ['tui'],
  plan: ['tui', '--plan'],
  setup: ['init'],
};

/** For a bare `liza` on a terminal. Gives the command that was chosen. */
export async function chooseMode(): Promise<string[]> {
  const mode = await askOne('What would you like to do?', MODES);
  return COMMANDS[mode] ?? [mode];
}
