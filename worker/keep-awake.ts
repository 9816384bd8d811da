import { spawn, type ChildProcess } from 'node:child_process';

// Each holds its lock for as long as `cat` runs, and `cat` ends when this process does.
const INHIBITORS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['caffeinate', '-i', 'cat'],
  linux: ['systemd-inhibit', '--what=idle', '--who=Liza', '--why=Agents are at work', 'cat'],
};

let inhibitor: ChildProcess | undefined;

/** Keeps the machine from idle sleep. Where that cannot be done, a sleep still loses nothing. */
export function keepAwake(isNeeded: boolean): void {
  const [program, ...args] = INHIBITORS[process.platform] ?? [];
  if (isNeeded && program && !inhibitor) {
    inhibitor = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'] });
    inhibitor.on('error', () => undefined).stdin?.on('error', () => undefined);
  } else if (!isNeeded) {
    inhibitor?.stdin?.end();
    inhibitor = undefined;
  }
}
