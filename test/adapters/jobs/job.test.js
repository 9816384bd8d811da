import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { endJob, hasStarted, jobResult, liveProcess, runJob } from '#dist/adapters/jobs/job.js';
import { isAlive } from '#dist/adapters/system/process-identity.js';
import { HOLD, kill, useJobs } from '#support/jobs.js';

describe('a job', () => {
  const createJob = useJobs();

  it('records its output, exit code and times', async () => {
    const job = createJob('echo out; echo err >&2; pwd; exit 3');
    const { ending, started, ended } = await job.run();
    assert.deepEqual(ending, { type: 'exited', code: 3 });
    assert.deepEqual([job.output(), job.output('stderr')], [`out\n${job.spec.cwd}\n`, 'err\n']);
    assert.ok(new Date(started) <= new Date(ended));
    assert.equal(await hasStarted(job.folder), true);
    assert.equal(await liveProcess(job.folder), undefined);
  });

  it('merges its output in order when asked', async () => {
    const job = createJob('echo 1; echo 2 >&2; echo 3', { mergeOutput: true });
    await job.run();
    assert.deepEqual([job.output(), job.output('stderr')], ['1\n2\n3\n', '']);
  });

  it('starts once for many callers, and keeps the first spec and the result', async () => {
    const job = createJob('echo ran >> starts');
    const [first, ...others] = await Promise.all([job.run(), job.run(), job.run()]);
    const other = { ...job.spec, command: ['sh', '-c', 'echo other >> starts'] };
    others.push(await runJob(job.folder, other, job.env, new AbortController().signal));
    assert.deepEqual(others, [first, first, first]);
    assert.equal(job.read('starts'), 'ran\n');
  });

  it('gets a huge prompt whole and then EOF, or EOF at once', async () => {
    const stdin = 'é$`\\ prompt\n'.repeat(400_000);
    const [fed, unfed] = [createJob('cat', { stdin }), createJob('cat; echo end')];
    await Promise.all([fed.run(), unfed.run()]);
    assert.ok(fed.output() === stdin);
    assert.equal(unfed.output(), 'end\n');
  });

  it('gets its arguments as text', async () => {
    const words = ['', '$(touch x)', "it's", '-n', '*', 'a\nb'];
    const job = createJob('', { command: ['printf', '[%s]', ...words] });
    await job.run();
    assert.equal(job.output(), words.map((word) => `[${word}]`).join(''));
  });

  it('gets just the given environment, which never reaches the disk', async () => {
    const print = 'fs.writeFileSync("env", JSON.stringify(process.env))';
    const job = createJob('', { command: [process.execPath, '-e', print] });
    Object.assign(job.env, {
      KEY: 'canary\n"1"',
      'npm_config_//host/:_auth': 'canary 2',
      NONE: '',
    });
    await job.run();
    const added = /^(LIZA_JOB_\w+|PWD|SHLVL|_|__CF_\w+)$/;
    const seen = Object.entries(JSON.parse(job.read('env'))).filter(([name]) => !added.test(name));
    assert.deepEqual(Object.fromEntries(seen), job.env);
    for (const name of readdirSync(job.folder, { recursive: true })) {
      const path = join(job.folder, name);
      if (statSync(path).isFile()) assert.doesNotMatch(readFileSync(path, 'utf8'), /canary/);
    }
  });

  it('tells a high exit code from death by a signal', async () => {
    const scripts = ['exit 137', 'kill -9 $$', 'kill -TERM $$'];
    assert.deepEqual(await Promise.all(scripts.map((script) => createJob(script).ending())), [
      { type: 'exited', code: 137 },
      { type: 'killed' },
      { type: 'killed' },
    ]);
  });

  it('takes a program that catches TERM or HUP, and then leaves, for killed', async () => {
    const scripts = ['trap "exit 143" TERM; kill $$', 'trap "exit 129" HUP; kill -HUP $$'];
    for (const script of scripts) {
      assert.deepEqual(await createJob(script).ending(), { type: 'killed' });
    }
  });

  it('keeps the exit code of a script that signals its own group', async () => {
    const job = createJob('trap "" TERM; kill 0; exit 4');
    assert.deepEqual(await job.ending(), { type: 'exited', code: 4 });
  });

  it('goes on when its caller stops waiting', async () => {
    const job = createJob(`echo $$ > pid; ${HOLD}`);
    const leaving = new AbortController();
    const waiting = job.run(leaving.signal);
    const command = await job.process('pid');
    leaving.abort();
    await assert.rejects(waiting, { name: 'AbortError' });
    assert.deepEqual(await liveProcess(job.folder), command);
    await kill(command);
    assert.deepEqual(await job.storedEnding(), { type: 'killed' });
  });

  it('does not start once its stop file exists', async () => {
    const job = createJob('echo ran > starts');
    job.stop();
    assert.deepEqual(await job.ending(), { type: 'stopped' });
    assert.deepEqual([await hasStarted(job.folder), job.read('starts')], [false, '']);
  });

  const unstartable = {
    'a program that is not on PATH': [{ command: ['absent'] }, /"absent" was not found on PATH/],
    'a missing folder': [{ cwd: '/no/such/folder' }, /folder \/no\/such\/folder is missing/],
    'an empty command': [{ command: [] }, /command is empty/],
    'a huge argument': [{ command: ['echo', 'x'.repeat(3e6)] }, /too long.*on stdin/],
    'a file that is not executable': [{}, /agent is not an executable file/, 'true', 0o644],
    'a missing interpreter': [{}, /"absent", which .*agent needs/, '#!/usr/bin/env absent\n'],
    'a script with CRLF': [{}, /Windows line endings/, '#!/bin/sh\r\ntrue\r\n'],
  };
  for (const [fault, [spec, reason, text = '', mode = 0o755]] of Object.entries(unstartable)) {
    it(`names ${fault} and does not start`, async () => {
      const job = createJob('', { command: ['./agent'], ...spec });
      writeFileSync(job.path('agent'), text, { mode });
      const ending = await job.ending();
      assert.equal(ending.type, 'not-started');
      assert.match(ending.reason, reason);
      assert.equal(await hasStarted(job.folder), false);
    });
  }

  describe('endJob', () => {
    const runners = {
      live: () => {},
      dead: (job) => job.killRunner(),
    };
    for (const [state, prepare] of Object.entries(runners)) {
      it(`ends the tree and waits, with a ${state} runner`, async () => {
        const job = createJob('sleep 600 & echo $! > child; wait');
        await job.start();
        const child = await job.process('child');
        await prepare(job);
        await endJob(job.folder);
        assert.equal(isAlive(child), false);
        assert.deepEqual(await job.ending(), { type: 'stopped' });
      });
    }

    it('ends the tree when the runner is frozen', async () => {
      const job = createJob('echo $$ > pid; sleep 600');
      await job.start();
      const [command, runner] = [await job.process('pid'), await job.runner()];
      process.kill(runner.pid, 'SIGSTOP');
      await endJob(job.folder).finally(() => process.kill(runner.pid, 'SIGCONT'));
      assert.equal(isAlive(command), false);
      assert.deepEqual(await job.storedEnding(), { type: 'stopped' });
    });

    it('changes nothing before the start or after the end', async () => {
      const job = createJob('true');
      await endJob(job.folder);
      const result = await job.run();
      assert.deepEqual(result.ending, { type: 'exited', code: 0 });
      await endJob(job.folder);
      assert.deepEqual(await jobResult(job.folder), result);
    });
  });
});
