import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chmod, readlink, realpath } from 'node:fs/promises';
import { execa } from 'execa';
import { readText, writeText } from '../../adapters/system/files.js';
import { endProcess, identify } from '../../adapters/system/process-identity.js';
import { SEARCH_ATTRIBUTES } from '../../domain/engine/search-attributes.js';
import { moveDatabase } from './database.js';
import { openNewLog } from './log.js';
import { choosePorts, LOOPBACK, type Ports } from './ports.js';
import { DATABASE, pidPath, type ServerRecord, serverPath, writeRecord } from './record.js';

const PRAGMAS = { journal_mode: 'WAL', synchronous: 'NORMAL' };

const DYNAMIC_CONFIG = {
  // At the default of 20 polls a second, each hop from workflow to activity waits its turn.
  'history.transferProcessorMaxPollRPS': 1000,
  'history.timerProcessorMaxPollRPS': 1000,
  // By default no timer, retry or timeout fires in less than a second.
  'history.timerProcessorMaxTimeShift': '100ms',
  // With several partitions, a task can wait in one that no poller has come back to.
  'matching.numTaskqueueReadPartitions': 1,
  'matching.numTaskqueueWritePartitions': 1,
  // The server would report to Temporal's makers, to learn of new versions.
  'frontend.enableServerVersionCheck': false,
};

// The shell becomes the server only when told that its pid is on record. If the starter dies
// before that, the pipe closes and the shell ends, so no server ever runs unrecorded.
const GATE = 'read -r go && exec "$@" </dev/null';

const serverArguments = (ports: Ports): string[] => [
  'server',
  'start-dev',
  `--ip=${LOOPBACK}`,
  `--port=${ports.grpc}`,
  `--http-port=${ports.http}`,
  `--ui-port=${ports.ui}`,
  // Relative, because the server reads the name as a URL, and LIZA_HOME may hold ? or #.
  `--db-filename=${DATABASE}`,
  ...Object.entries(PRAGMAS).map(([name, value]) => `--sqlite-pragma=${name}=${value}`),
  ...Object.entries(DYNAMIC_CONFIG).map(
    ([key, value]) => `--dynamic-config-value=${key}=${JSON.stringify(value)}`,
  ),
  ...Object.values(SEARCH_ATTRIBUTES).map((name) => `--search-attribute=${name}=Keyword`),
];

/** The server outlives its starter and serves every project, so it gets nobody's keys. */
const serverEnvironment = (): NodeJS.ProcessEnv => ({
  // A version manager's shim needs these two to find the real binary.
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  TMPDIR: process.env.TMPDIR,
  // Its heap is small, so collecting it less often trades a little memory for much time.
  GOGC: '300',
  GODEBUG: 'gcshrinkstackoff=1',
});

/** Newer Web UIs fetch a news feed. Older ones have none, and refuse the flag. */
async function newsFeedOff(binary: string): Promise<string[]> {
  const flag = '--ui-disable-news-fetch';
  const options = { reject: false, stdin: 'ignore', timeout: 60_000 } as const;
  const { stdout } = await execa(binary, ['server', 'start-dev', '--help'], options);
  return stdout.includes(flag) ? [flag] : [];
}

/** A server whose record was lost may still run, and no two may share the database. */
async function endUnrecorded(): Promise<void> {
  const pid = Number(await readText(pidPath()));
  const server = pid > 0 ? identify(pid) : undefined;
  const folder = await readlink(`/proc/${pid}/cwd`).catch(() => undefined);
  const command = await readText(`/proc/${pid}/cmdline`).catch(() => undefined);
  // The pid may since have gone to another program.
  const isServer = folder === (await realpath(serverPath())) && command?.includes('start-dev');
  if (server && isServer) await endProcess(server, 3000);
}

/** Starts a server that is detached and on record, but not yet ready. The caller holds the lock. */
export async function launchServer(binary: string, earlier?: ServerRecord): Promise<ServerRecord> {
  await chmod(serverPath(), 0o700);
  if (!earlier) await endUnrecorded();
  // The server makes its schema only in a missing file, so it could never mend a half-made one.
  if (earlier?.newDatabase) await moveDatabase(serverPath('unfinished.db'));
  const newDatabase = !existsSync(serverPath(DATABASE));
  const ports = await choosePorts(earlier?.ports);
  const command = [binary, ...serverArguments(ports), ...(await newsFeedOff(binary))];

  const log = await openNewLog();
  const gate = spawn('/bin/sh', ['-c', GATE, 'sh', ...command], {
    cwd: serverPath(),
    env: serverEnvironment(),
    detached: true,
    stdio: ['pipe', log.fd, log.fd],
  });
  gate.unref();
  // A gate that was killed shows as a server that ended, which the caller reports.
  gate.stdin?.on('error', () => undefined);
  try {
    await once(gate, 'spawn');
    const identity = gate.pid === undefined ? undefined : identify(gate.pid);
    if (!identity) throw new Error('The Temporal server was killed as it was being started.');
    const record = { process: identity, ports, ready: false, newDatabase };
    await writeRecord(record);
    await writeText(pidPath(), `${identity.pid}\n`);
    gate.stdin?.write('go\n');
    return record;
  } finally {
    gate.stdin?.end();
    await log.close();
  }
}
