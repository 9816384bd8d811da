import { join } from 'node:path';
import { execa } from 'execa';
import { socketsFolder } from '../../../../adapters/sandbox/policy.js';
import { fileError, LizaError, notFoundError } from '../../../../domain/engine/errors.js';

const OLDEST = 3.2;
const LONGEST_SOCKET_BYTES = 100;
const PATIENCE_MS = 20_000;

export const socket = (): string => join(socketsFolder(), 'workspace');

/** Without the variables by which tmux would take the person's own server for this one. */
export function ownEnvironment(): NodeJS.ProcessEnv {
  const { TMUX, TMUX_PANE, ...env } = process.env;
  return env;
}

export const tmuxArguments = (...commands: string[][]): string[] => [
  ...['-u', '-S', socket()],
  // To tmux, a word that ends in a semicolon ends the command.
  ...commands.flatMap((words, at) => [
    ...(at ? [';'] : []),
    ...words.map((word) => word.replace(/;$/, '\\;')),
  ]),
];

/** Runs the commands in one go. Undefined if the workspace's server is not running. */
export async function tmux(...commands: string[][]): Promise<string | undefined> {
  const options = {
    env: ownEnvironment(),
    extendEnv: false,
    cwd: '/',
    stdin: 'ignore',
    reject: false,
    timeout: PATIENCE_MS,
  } as const;
  const { failed, stdout, stderr, code, shortMessage } = await execa(
    'tmux',
    tmuxArguments(...commands),
    options,
  );
  if (!failed) return stdout;
  if (code === 'ENOENT' || /^(no server running|error connecting|server exited)/.test(stderr))
    return undefined;
  throw new LizaError('internal', `tmux failed: ${stderr || shortMessage}`);
}

export async function requireTmux(): Promise<void> {
  const { stdout = '', failed } = await execa('tmux', ['-V'], { reject: false });
  const version = Number(/\d+\.\d+/.exec(stdout)?.[0] ?? Infinity);
  if (failed || version < OLDEST) {
    const lack = failed ? 'which is not on PATH' : `and this is ${stdout}`;
    const fix = 'Install it: brew install tmux, sudo apt install tmux, or sudo dnf install tmux.';
    throw notFoundError(
      `The workspace needs tmux ${OLDEST} or later, ${lack}. ${fix} The rest of Liza works without it.`,
    );
  }
  if (Buffer.byteLength(socket()) > LONGEST_SOCKET_BYTES)
    throw fileError(`${socket()} is too long for a socket. Set LIZA_HOME to a shorter path.`);
}
