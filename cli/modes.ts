import { Questions } from './output/questions.js';

const MODES = {
  dashboard: { about: 'Add tasks, watch the agents, and answer them', argv: ['tui'] },
  workspace: {
    about: 'Work with agents side by side, each in its own worktree',
    argv: ['workspace'],
  },
  plan: { about: 'Split a goal into issues, with an agent', argv: ['tui', '--plan'] },
  setup: { about: 'Set this repository up for goals, tickets or pairing', argv: ['init'] },
  help: { about: 'List every command', argv: ['help'] },
};
type Mode = keyof typeof MODES;

/** For a bare `liza` on a terminal. Gives the command that was chosen. */
export async function chooseMode(): Promise<string[]> {
  const questions = new Questions();
  const choices = Object.entries(MODES).map(([name, { about }]): [Mode, string] => [
    name as Mode,
    about,
  ]);
  try {
    return MODES[await questions.one('What would you like to do?', choices)].argv;
  } finally {
    questions.close();
  }
}
