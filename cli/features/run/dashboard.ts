import { fork } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../../adapters/system/places.js';
import { LizaError } from '../../../domain/engine/errors.js';

/** Closes a dashboard in which nobody has pressed a key. */
export const RUN_IS_OVER = 'run-is-over';
export const INTERRUPTED = 130;

export const hasTerminal = (): boolean =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY) && process.env.TERM !== 'dumb';

interface OpenDashboard {
  /** How the person left it. It rejects if the dashboard failed. */
  closed: Promise<'quit' | 'interrupted'>;
  tellRunIsOver(): void;
}

export function openDashboard(folder: string, firstKey = ''): OpenDashboard {
  const child = fork(packagePath('dist/bundles/tui.mjs'), [folder, firstKey], { execArgv: [] });
  // Ctrl-C in an editor or an agent that the dashboard has opened is theirs.
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  const closed = once(child, 'exit').then(([status]) => {
    process.off('SIGINT', ignore);
    if (status === 0 || status === INTERRUPTED) return status ? 'interrupted' : 'quit';
    throw new LizaError('internal', 'The dashboard has failed. The run goes on: see liza status.');
  });
  return { closed, tellRunIsOver: () => child.send(RUN_IS_OVER, ignore) };
}
