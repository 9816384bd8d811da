import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { endJob, jobFiles, jobResult, runJob } from '#src/adapters/jobs/job.js';
import { identify, isAlive, signalProcess } from '#src/adapters/system/process-identity.js';
import { lockHolder } from '#src/adapters/system/process-lock.js';

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const AGENT_CLI = fixture('agent-cli.js');
export const JOB_CALLER = fixture('job-caller.js');

export const COMMIT = '0123456789abcdef0123456789abcdef01234567';
export const DOER = { task: 'sum', role: 'coder', roleType: 'doer' };
export const REVIEWER = {
  task: 'sum',
  role: 'checker',
  roleType: 'reviewer',
  reviewCommit: COMMIT,
};
export const mailboxOf = (caller, closingGraceMs = 600_000) => ({
  mailbox: { caller, closingGraceMs },
});

/** Shell text that waits until the test calls `job.release()`. */
export const HOLD = 'until [ -e released ]; do sleep 0.05; done';

export async function eventually(look) {
  for (const giveUp = Date.now() + 60_000; Date.now() < giveUp; await sleep(10)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`Never came true: ${look}`);
}

export async function kill(target) {
  signalProcess(target, 'SIGKILL');
  await eventually(() => !isAlive(target));
}

/** Call in a `describe`. Makes jobs from shell text, and ends and removes them after each test. */
export function useJobs() {
  const cleanUps = [];
  afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

  return function createJob(script, overrides = {}) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'liza-job-')));
    const [folder, cwd, bin] = ['the jöb', 'my work', 'bin'].map((name) => join(root, name));
    mkdirSync(cwd);
    mkdirSync(bin);
    writeFileSync(join(bin, 'liza'), '#!/bin/sh\nexec "$NODE" "$AGENT_CLI" "$@"\n', {
      mode: 0o755,
    });
    const env = { PATH: `${bin}:/usr/bin:/bin`, NODE: process.execPath, AGENT_CLI };
    const stopFile = join(root, 'stop');
    const spec = {
      command: ['sh', '-c', script],
      cwd,
      stopFile,
      deadlineMs: 600_000,
      ...overrides,
    };
    const testEnded = new AbortController();
    const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
    cleanUps.push(async () => {
      testEnded.abort();
      await endJob(folder);
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    });

    const job = {
      folder,
      spec,
      env,
      mailbox: jobFiles(folder).mailbox,
      path: (name) => join(cwd, name),
      read: (name) => read(join(cwd, name)),
      output: (stream = 'stdout') => read(jobFiles(folder)[stream]),
      run: (signal = testEnded.signal) => runJob(folder, spec, env, signal),
      ending: async () => (await job.run()).ending,
      /** Waits without calling, so that no runner is started. */
      storedEnding: async () => (await eventually(() => jobResult(folder))).ending,
      stop: () => writeFileSync(stopFile, ''),
      release: () => writeFileSync(job.path('released'), ''),
      runner: () => lockHolder(join(folder, 'runner')),
      killRunner: async () => kill(await job.runner()),
      /** The process whose pid the script wrote to the file `name`. */
      process: async (name) => identify(Number(await eventually(() => job.read(name)))),
      /** Starts the job and leaves it with no caller. */
      async start() {
        const leaving = new AbortController();
        const waiting = job.run(leaving.signal).catch((error) => {
          if (error.name !== 'AbortError') throw error;
        });
        await eventually(() => existsSync(join(folder, 'state/launch.json')));
        leaving.abort();
        await waiting;
      },
      spawnCaller: () =>
        spawn(process.execPath, [JOB_CALLER, JSON.stringify({ folder, spec, env })], {
          stdio: ['ignore', 'pipe', 'inherit'],
        }),
    };
    return job;
  };
}
