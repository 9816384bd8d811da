import { isatty } from 'node:tty';
import { execa } from 'execa';
import type { Sequel } from '../../../domain/engine/task/events.js';
import { askOne } from '../../output/questions.js';
import type { Opening } from './opening.js';

const SEQUELS: Record<Sequel, string> = {
  submit: 'To the gates and the review',
  'hand-back': 'To the doer',
  hold: 'It stays as it is',
};

// The keys that send these are meant for the program in front.
const KEY_SIGNALS = ['SIGINT', 'SIGQUIT'] as const;

/** Asked anew each time, since a terminal can be closed. */
export const isAtTerminal = (): boolean => isatty(0) && isatty(1);

/** Lends the terminal to a program until it ends. Answers what went wrong, if anything did. */
export async function lendTerminal(
  { command: [program = '', ...args], cwd, env, visit }: Opening,
  onStart: (pid: number) => Promise<void>,
): Promise<string | undefined> {
  const ignore = (): void => undefined;
  for (const signal of KEY_SIGNALS) process.on(signal, ignore);
  try {
    const running = execa(program, args, {
      cwd,
      env,
      extendEnv: false,
      stdio: 'inherit',
      reject: false,
    });
    if (running.pid) await onStart(running.pid);
    const { exitCode, signal, code } = await running;
    if (signal) return `${program} was ended by ${signal}.`;
    if (exitCode === undefined) return `${program} could not start (${code}).`;
    // A shell's status is only that of its last command.
    return exitCode && visit ? `${program} exited with status ${exitCode}.` : undefined;
  } finally {
    for (const signal of KEY_SIGNALS) process.off(signal, ignore);
  }
}

/** Ctrl-C and Ctrl-D mean `hold`. */
export const askSequel = (usual: Sequel): Promise<Sequel> =>
  askOne('What becomes of the work?', SEQUELS, usual).catch(() => 'hold');
