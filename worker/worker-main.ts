import { messageOf } from '../domain/engine/errors.js';
import { projectFromArguments } from './background.js';
import { runWorker } from './run-worker.js';

const say = (line: string): void => console.error(`${new Date().toISOString()} ${line}`);

export async function main(): Promise<void> {
  // A log that cannot be written, as on a full disk, must not end the worker.
  process.stderr.on('error', () => undefined);
  try {
    await runWorker(projectFromArguments(), { foreground: false, say });
    process.exit(0);
  } catch (error) {
    say(messageOf(error));
    process.exit(1);
  }
}
