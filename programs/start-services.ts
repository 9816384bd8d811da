// Runs inside a job, before its command: `node start.js SERVICES`, with those as JSON. It leaves
// them running, as part of the job's tree, and so they end when the job does.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../domain/engine/errors.js';
import type { BackgroundService } from '../domain/settings.js';
import { NOT_READY } from '../adapters/jobs/job-record.js';
import { plainOutput, tailOf } from '../adapters/system/file-parts.js';

export interface PlacedService extends Omit<BackgroundService, 'env'> {
  /** A whole path. */
  cwd: string;
  port: number;
  /** For its data. Its log is beside that. */
  folder: string;
}

const LOOK_EVERY_MS = 100;
const OUTPUT_BYTES = 3000;

function shell({ cwd, port, folder }: PlacedService, command: string, log: number): ChildProcess {
  const env = { ...process.env, PWD: cwd, PORT: String(port), LIZA_SERVICE_DIR: folder };
  return spawn('/bin/sh', ['-c', command], { cwd, env, stdio: ['ignore', log, log] });
}

const isFree = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const server = createServer().on('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });

const isOpen = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect({ port, host: 'localhost', autoSelectFamily: true });
    socket.on('error', () => resolve(false)).on('connect', () => resolve(!!socket.destroy()));
  });

async function untilReady(service: PlacedService): Promise<undefined> {
  const { ready, port, folder } = service;
  async function passes(command: string): Promise<boolean> {
    const log = openSync(`${folder}.ready`, 'w');
    const [code] = (await once(shell(service, command, log), 'exit')) as [number | null];
    closeSync(log);
    return code === 0;
  }
  while (!(await (ready ? passes(ready) : isOpen(port)))) await sleep(LOOK_EVERY_MS);
  return undefined;
}

/** Answers what went wrong, if anything did. */
async function start(service: PlacedService): Promise<string | undefined> {
  const { run, ready, port, cwd, folder, timeoutMs } = service;
  if (!existsSync(cwd)) return `has no folder ${cwd} to run in`;
  // Otherwise another program's port would pass for this service's.
  if (!(await isFree(port))) return `cannot have the port ${port}, which another program holds`;
  mkdirSync(folder, { recursive: true });
  const child = shell(service, run, openSync(`${folder}.log`, 'a'));
  // One that ends well may have gone into the background.
  const failure = new Promise<string>((resolve, reject) => {
    child.on('error', reject).on('exit', (code, signal) => {
      if (code !== 0) resolve(code ? `exited with status ${code}` : `was ended by ${signal}`);
    });
  });
  const sign = ready ? `${ready} did not pass` : `nothing listened on $PORT, which was ${port}`;
  const late = sleep(timeoutMs, `was not ready after ${timeoutMs / 1000} s: ${sign}`);
  return Promise.race([untilReady(service), failure, late]);
}

for (const service of JSON.parse(process.argv[2] ?? '[]') as PlacedService[]) {
  const problem = await start(service).catch((error) => `could not start: ${messageOf(error)}`);
  if (!problem) continue;
  const { name, run, folder } = service;
  const tails = await Promise.all(
    ['log', 'ready'].map((kind) => tailOf(`${folder}.${kind}`, OUTPUT_BYTES)),
  );
  const lines = [
    `The service ${name} (${run}) ${problem}. Mend it, or its entry in .liza/config.yaml.`,
    ...tails.map(plainOutput),
  ];
  writeSync(2, `\n${NOT_READY}${encodeURIComponent(lines.filter(Boolean).join('\n\n'))}\n`);
  process.exit(1);
}
process.exit(0);
