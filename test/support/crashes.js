import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import which from 'which';
import { identify } from '#dist/adapters/system/process-identity.js';
import { connectClient } from '#dist/worker/server/connection.js';
import { isJobAlive, processesOf } from './processes.js';
import { eventually, LIZA, scenario } from './scenario.js';

const COMMAND_OF = {
  cli: (command) => command.includes(`${LIZA} run`),
  supervisor: (command) => command.includes('supervisor-main.js'),
  worker: (command) => command.includes('worker-main.js'),
  server: (command) => command.includes('server start-dev'),
  runner: (command) => command.includes('bundles/runner.cjs'),
};

function equip(world, tag) {
  const everything = async () => {
    const found = [...(await world.processes()), ...(await processesOf(`LIZA_JOB_TEST=${tag}`))];
    return [...new Map(found.map((one) => [one.pid, one])).values()];
  };
  const parts = async (name) =>
    (await everything()).filter(({ command }) => COMMAND_OF[name](command));

  /** Stops every process in its tracks, as a sleep does, and gives them. */
  async function freeze() {
    const frozen = new Map();
    for (;;) {
      const awake = (await everything()).filter(({ pid }) => !frozen.has(pid));
      if (!awake.length) return [...frozen.values()];
      for (const one of awake) if (one.kill('SIGSTOP')) frozen.set(one.pid, one);
    }
  }

  /** As in a power cut, no process sees another die. Gives their pids. */
  async function reboot() {
    const frozen = await freeze();
    for (const { kill } of frozen) kill();
    for (const { pid } of frozen) await eventually('its end', () => !identify(pid));
    return frozen.map(({ pid }) => pid);
  }

  /** Kills these parts together, and waits until they are gone. */
  async function kill(...names) {
    const victims = [];
    for (const name of names) {
      victims.push(await eventually(`a ${name}`, async () => (await parts(name))[0]));
    }
    for (const signal of ['SIGSTOP', 'SIGKILL']) for (const one of victims) one.kill(signal);
    for (const { pid } of victims) await eventually('its end', () => !identify(pid));
    return victims.map(({ pid }) => pid);
  }

  /** Runs `work` with a client of the scenario's own server, and the project's id. */
  async function temporal(work) {
    const { address, project } = await world.ok('up');
    const client = await connectClient({ address, namespace: 'default', embedded: true });
    try {
      return await work(client, project);
    } finally {
      await client.connection.close();
    }
  }

  const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  return Object.assign(world, {
    everything,
    parts,
    isAlive: (pid) => (typeof pid === 'string' ? isJobAlive(pid) : Boolean(identify(pid))),
    freeze,
    reboot,
    kill,
    temporal,
    /** The pids of the scripted runs of one task and role. */
    pids: (id, role = 'doer') =>
      world.runs(role).flatMap(({ task, pid }) => (task === id ? pid : [])),
    lines: (mark) => read(join(world.marks, mark)).split('\n').filter(Boolean),
    /** A file, by its path from the repository's own checkout, or '' if there is none. */
    file: (path) => read(resolve(world.repo.root, path)),
  });
}

/** A scenario with the means to kill its own processes, runners too. */
export function crashScenario(options, story) {
  // Of the worker's variables, a runner inherits only those with this prefix.
  const tag = randomUUID();
  return scenario({ ...options, env: { LIZA_JOB_TEST: tag, ...options.env } }, async (world) => {
    equip(world, tag);
    try {
      return await story(world);
    } finally {
      await world.reboot();
    }
  });
}

/** A doer that leaves a commit and a loose file, then waits for the mark `go` or `go-<task>`. */
export const WAITING_DOER = `
  if first_time "began-$LIZA_TASK"; then
    echo kept > "$LIZA_TASK.kept"; git add .; git commit -qm "Begin $LIZA_TASK"
    echo loose > "$LIZA_TASK.loose"
  fi
  mark "$LIZA_TASK-$(grep -c "^$LIZA_TASK doer" "$MARKS/runs")"
  until marked go || marked "go-$LIZA_TASK"; do sleep 0.1; done
  echo done > "$LIZA_TASK.done"; submit`;

/** Asserts that `ref` has both files of the waiting doer, and its commit. */
export async function assertHoldsWork({ repo }, ref, id) {
  assert.equal(await repo.read(ref, `${id}.kept`), 'kept\n');
  assert.equal(await repo.read(ref, `${id}.loose`), 'loose\n');
  assert.ok((await repo.git('log', '--format=%s', ref)).split('\n').includes(`Begin ${id}`));
}

/** Asserts that the task merged once, whole, in its first iteration and after `runs` doer runs. */
export async function assertUnharmed(world, id, runs = 1) {
  const { status, iteration } = await world.task(id);
  assert.deepEqual(
    { id, status, iteration, merges: await world.merges(id), runs: world.pids(id).length },
    { id, status: 'MERGED', iteration: 1, merges: 1, runs },
  );
  await assertHoldsWork(world, 'integration', id);
}

/** Puts a `git` on PATH that runs the real one and then `script`, with the same arguments. */
export const afterGit = ({ bin }, script) =>
  writeFile(
    join(bin, 'git'),
    `#!/bin/sh\n. "$SAY"\n'${which.sync('git')}' "$@" || exit\n${script}\nexit 0\n`,
    { mode: 0o755 },
  );
