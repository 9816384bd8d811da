import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

/** The server as users have it, without the tests' ways of making it cheaper. */
export const REAL_SERVER = { LIZA_TEMPORAL_BIN: process.env.LIZA_TEMPORAL_BIN };

const TICKS_A_SECOND = 100;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function secondsFor(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** `own` is the process's CPU time, and `children` that of those it has waited for. Linux only. */
export function cpuOf(pid) {
  const ticks = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15);
  const [user, system, childUser, childSystem] = ticks.map((one) => one / TICKS_A_SECOND);
  return { own: user + system, children: childUser + childSystem };
}

/**
 * The worker starts git from shells that come and go, and one that has ended counts among its
 * children. So each is followed while it lives. The answer gives the CPU time of all, and of those.
 */
export function watchShells(world) {
  const used = new Map();
  const living = new Set();
  function look() {
    living.clear();
    for (const pid of shellsOf(world)) {
      const cpu = unlessGone(() => cpuOf(pid));
      if (!cpu) continue;
      used.set(pid, cpu.own + cpu.children);
      living.add(pid);
    }
  }
  const timer = setInterval(look, 200).unref();
  const sum = (pids) => pids.reduce((total, pid) => total + used.get(pid), 0);
  return () => {
    clearInterval(timer);
    look();
    const pids = [...used.keys()];
    return { all: sum(pids), ended: sum(pids.filter((pid) => !living.has(pid))) };
  };
}

function shellsOf(world) {
  const isShellOf = (worker, pid) =>
    new RegExp(`^\\d+ \\(sh\\) . ${worker} `).test(
      unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'utf8')),
    );
  const worker = unlessGone(() => world.pidOf('worker'));
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && isShellOf(worker, pid));
}

function unlessGone(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** `VmRSS` is the memory now, and `VmHWM` the most so far. */
export const megabytesOf = (pid, field = 'VmRSS') =>
  new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;

export async function percentOfACore(pids, seconds) {
  const used = () => pids.reduce((sum, pid) => sum + cpuOf(pid).own, 0);
  const before = used();
  await sleep(seconds * 1000);
  return (100 * (used() - before)) / seconds;
}

export const eventsIn = ({ repo }) =>
  readFileSync(join(repo.root, '.git/liza/ledger/events.jsonl'), 'utf8')
    .split('\n')
    .flatMap((line) => (line ? JSON.parse(line) : []));

/** Runs the two in turn, so that a change in the machine's load meets both. Gives each pair's ratio. */
export async function ratios(times, measured, baseline) {
  const found = [];
  for (let at = 0; at < times; at += 1)
    found.push((await secondsFor(measured)) / (await secondsFor(baseline)));
  return found;
}

export const node = ({ env, repo }, args, more) =>
  execa(process.execPath, args, {
    cwd: repo.root,
    env: { ...env, ...more },
    extendEnv: false,
    stdin: 'ignore',
  });

/** One line of the table. `values` are its samples, and `most` or `least` is the goal for their median. */
export function row(measure, values, { unit, most, least, note = '' }) {
  const shown = (value) => String(Number(value.toPrecision(3)));
  const middle = median(values);
  const spread =
    values.length > 1
      ? `${shown(Math.min(...values))} to ${shown(Math.max(...values))}`
      : 'one run';
  const goal = most ? `≤ ${most}${unit}` : least ? `≥ ${least}${unit}` : '';
  const isMet = middle <= (most ?? Infinity) && middle >= (least ?? 0);
  return [
    measure,
    `${shown(middle)}${unit}`,
    spread,
    goal,
    goal && (isMet ? 'met' : 'missed'),
    note,
  ];
}
