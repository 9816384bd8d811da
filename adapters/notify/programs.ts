import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../domain/engine/errors.js';
import {
  escapeMarkup,
  type Channel,
  type Notice,
  type Sending,
  type ChannelFailure,
} from './channel.js';

const KEPT_OUTPUT = 4000;
const LAST_WORDS_MS = 100;

function runProgram(
  [program = '', ...args]: string[],
  { cwd, env, signal }: Sending,
  input = '',
): Promise<ChannelFailure | undefined> {
  return new Promise((resolve) => {
    // Its own group, so that the deadline ends all that it waits for.
    const child = spawn(program, args, {
      cwd,
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'pipe'],
    });
    const end = (): void => {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The group is already gone.
      }
    };
    let said = '';
    signal.addEventListener('abort', end);
    child.on('error', (error) => {
      const isLasting = hasCode(error, 'ENOENT');
      resolve({
        reason: isLasting ? `${program} is not on PATH. Install it.` : error.message,
        isLasting,
      });
    });
    // Not `close`: what it leaves in the background may hold its stderr for ever.
    child.on('exit', (code, killedBy) => {
      signal.removeEventListener('abort', end);
      if (code === 0) return resolve(undefined);
      void sleep(LAST_WORDS_MS).then(() => {
        const how = code === null ? `was ended by ${killedBy}` : `ended with status ${code}`;
        resolve({ reason: `It ${how}. ${said.trim().split('\n').at(-1)}`.trim() });
      });
    });
    child.stderr.on(
      'data',
      (chunk: Buffer) => (said = (said + chunk.toString()).slice(-KEPT_OUTPUT)),
    );
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** The text is only ever an argument, never a part of the script. */
const APPLESCRIPT = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
];

export function desktopCommand({ title, text }: Notice, platform: NodeJS.Platform): string[] {
  if (platform === 'darwin')
    return ['osascript', ...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', title, text];
  // notify-send reads backslashes in the body, and the desktop reads markup there.
  return [
    'notify-send',
    '--app-name=Liza',
    '--',
    title,
    escapeMarkup(text).replaceAll('\\', '\\\\'),
  ];
}

export const desktop: Channel = (notice, sending) =>
  runProgram(desktopCommand(notice, process.platform), sending);

export const command: Channel = ({ title, text, id = '', kind = '' }, sending) => {
  const env = {
    ...sending.env,
    LIZA_NOTIFY_TITLE: title,
    LIZA_NOTIFY_TEXT: text,
    LIZA_NOTIFY_KIND: kind,
    LIZA_NOTIFY_ID: id,
  };
  const line = ['/bin/sh', '-c', sending.settings.command ?? ''];
  return runProgram(line, { ...sending, env }, `${title}\n${text}\n`);
};
