import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { hasCode } from '../../domain/engine/errors.js';
import { shellWord } from '../../domain/engine/text.js';
import { createJson } from '../system/files.js';
import { identify } from '../system/process-identity.js';
import { MARKER_PREFIX, NOT_READY, pathOf } from './job-record.js';
import type { JobEnding, JobSpec, LaunchRecord } from './job-record.js';
import { CannotStart, findProgram } from './program.js';

type Environment = Record<string, string>;

// Waits for the command and records its status, on stderr, whether or not a runner is alive.
// The trap lets it outlive a script's `kill 0`; unlike an ignored signal, it is not inherited.
// Where sh is bash, as on macOS, it reports a death by signal only outside its POSIX mode.
const OUTER = `trap : HUP INT QUIT TERM; command set +o posix 2>/dev/null
echo begin >&2; /bin/sh -c "$@"; echo "status $?" >&2`;

// Tells the runner its pid, and waits until the runner closes the gate (descriptor 3) or dies.
// Either way the launch record is then final, and it becomes the command only if named there.
const GATE = `echo $$ >&3; read -r liza_line <&3
read -r liza_line <"$1" || exit
case $liza_line in '{"command":{"pid":'$$,*) shift ;; *) exit ;; esac`;
const BECOME_COMMAND = 'exec "$@" 2>&4 3>&- 4>&-';

// A sandbox turns a death by signal into an exit status, so a shell inside must remark on it.
const ENTER_SANDBOX = 'exec "$@" 3>&-';
const IN_SANDBOX = `trap : HUP INT QUIT TERM; command set +o posix 2>/dev/null
/bin/sh -c "$@"; exit $?`;
const SANDBOX_FAILED = /^(bwrap|sandbox-exec|liza-relay): .*/m;

// How a program ends that tidies up when the machine shuts down. That is no failure of its own.
const CAUGHT_HUP_OR_TERM = [129, 143];

/** Some shells drop variables with names like `a.b`, so those cross under another name. */
function throughShell(env: Environment): { env: Environment; script: string } {
  const carried: Environment = {};
  const restore: string[] = [];
  for (const [name, value] of Object.entries(env)) {
    if (value.includes('\0')) {
      throw new CannotStart(`The variable ${name} holds a NUL character. Remove it.`);
    }
    if (/^[A-Za-z_]\w*$/.test(name)) {
      carried[name] = value;
    } else {
      const alias = `LIZA_CARRIED_${restore.length}`;
      carried[alias] = `${name}=${value}`;
      restore.push(`set -- "$${alias}" "$@"; unset ${alias}`);
    }
  }
  if (restore.length > 0) restore.push('set -- /usr/bin/env -- "$@"');
  return { env: carried, script: [...restore, BECOME_COMMAND].join('\n') };
}

function openStreams(folder: string, spec: JobSpec): Record<'in' | 'out' | 'err' | 'exit', number> {
  const [stdin, exit] = [pathOf(folder, 'stdin'), pathOf(folder, 'exit')];
  if (spec.stdin !== undefined) writeFileSync(stdin, spec.stdin);
  // A new file, since the wrapper of an abandoned start may still write to the old one.
  // Its space is taken now, so that the status fits even if the disk fills up.
  rmSync(exit, { force: true });
  writeFileSync(exit, ' '.repeat(1024));
  writeFileSync(pathOf(folder, 'stderr'), '');
  return {
    in: openSync(spec.stdin === undefined ? '/dev/null' : stdin, 'r'),
    out: openSync(pathOf(folder, 'stdout'), 'a'),
    err: openSync(pathOf(folder, spec.mergeOutput ? 'stdout' : 'stderr'), 'a'),
    exit: openSync(exit, 'r+'),
  };
}

function spawnWrapper(folder: string, spec: JobSpec, environment: Environment): ChildProcess {
  const [name, ...args] = spec.command;
  if (spec.command.some((word) => word.includes('\0'))) {
    throw new CannotStart('The command holds a NUL character. Remove it.');
  }
  const program = findProgram(name, spec.cwd, environment.PATH);
  const { env, script: become } = throughShell(environment);
  const before = spec.before?.map(shellWord).join(' ');
  const script = before ? `${before} </dev/null >/dev/null 3>&- 4>&- || exit\n${become}` : become;
  const sandbox = spec.sandbox?.command;
  if (sandbox) findProgram(sandbox[0], spec.cwd);
  const streams = openStreams(folder, spec);
  const inner = [
    ...[`${GATE}\n${sandbox ? ENTER_SANDBOX : script}`, 'liza-job', pathOf(folder, 'launch')],
    ...(sandbox ? [...sandbox, '/bin/sh', '-c', IN_SANDBOX, 'liza-job', script, 'liza-job'] : []),
    ...[program, ...args],
  ];
  try {
    return spawn('/bin/sh', ['-c', OUTER, 'liza-job', ...inner], {
      cwd: spec.cwd,
      env,
      detached: true,
      stdio: [streams.in, streams.out, streams.exit, 'pipe', streams.err],
    });
  } catch (error) {
    if (!hasCode(error, 'E2BIG')) throw error;
    throw new CannotStart(
      `The arguments and environment of ${program} are too long for this system. ` +
        'Pass long text on stdin or in a file.',
    );
  } finally {
    Object.values(streams).forEach((file) => closeSync(file));
  }
}

/** If this throws, or the runner dies before the launch is recorded, the command never runs. */
export async function launchCommand(
  folder: string,
  spec: JobSpec,
  env: Environment,
): Promise<LaunchRecord> {
  const marker = MARKER_PREFIX + randomBytes(12).toString('hex').toUpperCase();
  const added: Environment = { [marker]: '1' };
  if (spec.mailbox) {
    added.LIZA_MAILBOX = pathOf(folder, 'mailbox');
    mkdirSync(added.LIZA_MAILBOX, { recursive: true });
  }
  const child = spawnWrapper(folder, spec, { ...env, ...added });
  const gate = child.stdio[3] as Duplex;
  try {
    const pid = await new Promise<number>((resolve, reject) => {
      child.on('error', reject).on('exit', () => resolve(0));
      gate.on('error', reject).once('data', (line) => resolve(Number(String(line))));
    });
    const [command, wrapper] = [pid, child.pid].map((each) => (each ? identify(each) : undefined));
    if (!command || !wrapper) throw new Error('its shell ended before the command could start');
    // `command` comes first: the gate matches the start of this record.
    const launch: LaunchRecord = { command, wrapper, marker, started: new Date().toISOString() };
    if (!(await createJson(pathOf(folder, 'launch'), launch))) throw new Error('it has a twin');
    return launch;
  } finally {
    gate.destroy();
  }
}

/** How the command ended, once its wrapper has said so. */
export function recordedEnding(folder: string): JobEnding | undefined {
  let record: string;
  try {
    record = readFileSync(pathOf(folder, 'exit'), 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
  const [, remark, status] = /begin\n(.*)status (\d+)\n/s.exec(record) ?? [];
  if (status === undefined) return undefined;
  const [, unready] = new RegExp(`^${NOT_READY}(\\S+)`, 'm').exec(remark ?? '') ?? [];
  if (unready) return { type: 'not-started', reason: unescape(unready), wasNotReady: true };
  const complaint = SANDBOX_FAILED.exec(remark ?? '')?.[0];
  if (complaint) {
    const advice = 'Run liza doctor, and check the paths under sandbox.allow.';
    return {
      type: 'not-started',
      reason: `The sandbox failed (${complaint}). ${advice}`,
      wasSandbox: true,
    };
  }
  // Programs exit above 128 on purpose too, but the shell remarks ("Killed") only on a signal.
  // It keeps quiet about SIGINT and SIGPIPE, which therefore read as exit 130 and 141.
  const code = Number(status);
  const wasKilled = (code > 128 && remark) || CAUGHT_HUP_OR_TERM.includes(code);
  return wasKilled ? { type: 'killed' } : { type: 'exited', code };
}
