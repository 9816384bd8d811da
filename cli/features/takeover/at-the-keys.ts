import { createInterface } from 'node:readline';
import { isatty } from 'node:tty';
import { execa } from 'execa';
import type { Opening } from './opening.js';
import type { Sequel } from '../../../domain/engine/task/events.js';

const KEYS: Record<string, Sequel> = { s: 'submit', d: 'hand-back', h: 'hold' };
// The keys that send these are meant for the program in front.
const KEY_SIGNALS = ['SIGINT', 'SIGQUIT'] as const;

/** Asked anew each time, since a terminal can be closed. */
export const hasTerminal = (): boolean => isatty(0) && isatty(1);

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

/** Ctrl-C, Ctrl-D and a closed terminal all mean `hold`. */
export async function askSequel(usual: Sequel): Promise<Sequel> {
  const prompt = `[s]ubmit the work, hand it back to the [d]oer, or [h]old it? (Enter: ${usual}) `;
  const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt });
  try {
    terminal.prompt();
    for await (const line of terminal) {
      const answer = line.trim().toLowerCase() || usual;
      const found = Object.entries(KEYS).find((names) => names.includes(answer));
      if (found) return found[1];
      terminal.prompt();
    }
    return 'hold';
  } finally {
    terminal.close();
  }
}
