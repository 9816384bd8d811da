import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import { shellWord } from '../../domain/engine/text.js';
import { type Captured, endGroup, OUTPUT_LIMIT_BYTES } from './capture.js';

const MOST_IDLE = 8;
const NOT_FOUND = 127;
// A shell reports a signal, of which there are 64, as 128 plus its number. Git itself exits with
// 129 for a wrong usage, and with 255 for many errors.
const isSignal = (status: number): boolean => status > 129 && status <= 128 + 64;

function withInput(command: string, input: string): string {
  if (!input) return `${command} </dev/null`;
  const escaped = input.replaceAll('\\', '\\\\').replaceAll('\0', '\\0000');
  return `printf %b ${shellWord(escaped)} | ${command}`;
}

/** What comes before `end` and a three-digit status. Without a status if the stream ends first. */
function readUntil(
  stream: Readable,
  end: string,
  encoding?: BufferEncoding,
): Promise<{ text: string; status?: number }> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const length = end.length + 3;
    let [tail, bytes] = ['', 0];
    const finish = (status?: number): void => {
      stream.off('data', take).off('close', finish);
      const all = Buffer.concat(chunks);
      if (typeof status !== 'number') resolve({ text: all.toString(encoding) });
      else resolve({ text: all.subarray(0, -length).toString(encoding), status });
    };
    const take = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (bytes > OUTPUT_LIMIT_BYTES) return reject(new Error('A program printed over 256 MB.'));
      chunks.push(chunk);
      tail = (tail + chunk.subarray(-length).toString('latin1')).slice(-length);
      if (tail.startsWith(end)) finish(Number(tail.slice(end.length)));
    };
    stream.on('data', take).once('close', finish);
  });
}

/**
 * Starts programs from small, long-lived shells. The cost of a fork grows with the process that
 * forks, and for the worker it is several times that of the git call itself.
 */
export class ShellPool {
  private idle: ChildProcessWithoutNullStreams[] = [];

  constructor(private readonly env: Record<string, string>) {}

  private take(): ChildProcessWithoutNullStreams {
    const ready = this.idle.pop();
    if (ready) return ready;
    // Its own group, so that a deadline also ends a filter or signer that git waits for.
    const shell = spawn('/bin/sh', [], { env: this.env, detached: true });
    shell.on('error', () => undefined).stdin.on('error', () => undefined);
    return shell.once('exit', () => (this.idle = this.idle.filter((other) => other !== shell)));
  }

  /** Like `capture`, for short input. `env` adds to the pool's own. */
  async capture(
    words: string[],
    env: Record<string, string>,
    timeoutMs: number,
    input = '',
    encoding?: BufferEncoding,
  ): Promise<Captured> {
    if (words.some((word) => word.includes('\0'))) throw new Error('An argument holds a NUL.');
    const shell = this.take();
    const end = randomUUID();
    const assignments = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`);
    const command = [...assignments, ...words.map(shellWord)].join(' ');
    const mark = `printf '${end}%03d' $s`;
    let timedOut = false;
    let status: number | undefined;
    const deadline = setTimeout(() => {
      timedOut = true;
      endGroup(shell.pid);
    }, timeoutMs);
    try {
      shell.stdin.write(`${withInput(command, input)}; s=$?; ${mark}; ${mark} >&2\n`);
      const [out, err] = await Promise.all([
        readUntil(shell.stdout, end, encoding),
        readUntil(shell.stderr, end),
      ]);
      status = out.status;
      if (status === NOT_FOUND) throw Object.assign(new Error(err.text), { code: 'ENOENT' });
      const exitCode = status === undefined || isSignal(status) ? undefined : status;
      return { exitCode, stdout: out.text, stderr: err.text, timedOut };
    } finally {
      clearTimeout(deadline);
      if (status === undefined || timedOut) endGroup(shell.pid);
      else if (this.idle.length < MOST_IDLE) this.idle.push(shell);
      else shell.stdin.end();
    }
  }
}
