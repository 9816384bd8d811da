import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import { endJob, hasStarted, liveProcess } from '#dist/adapters/jobs/job.js';
import { isAlive } from '#dist/adapters/system/process-identity.js';
import { eventually, HOLD, JOB_CALLER, kill, useJobs } from '#support/jobs.js';

const SCRIPT = `echo ran >> starts; echo $$ > pid; ${HOLD}; echo done; exit 7`;
const EXITED = { type: 'exited', code: 7 };
const wrapperOf = (job) =>
  JSON.parse(readFileSync(join(job.folder, 'state/launch.json'), 'utf8')).wrapper;

describe('a job whose helpers crash', () => {
  const createJob = useJobs();

  it('is adopted, not started again, when its caller is killed', async () => {
    const job = createJob(SCRIPT);
    const caller = job.spawnCaller();
    const command = await job.process('pid');
    caller.kill('SIGKILL');
    await once(caller, 'exit');
    assert.deepEqual(await liveProcess(job.folder), command);
    job.release();
    assert.deepEqual([await job.ending(), job.read('starts')], [EXITED, 'ran\n']);
  });

  it('gets a new runner from a waiting caller', async () => {
    const job = createJob(SCRIPT);
    const ending = job.ending();
    const command = await job.process('pid');
    await job.killRunner();
    await eventually(job.runner);
    assert.equal(isAlive(command), true);
    job.release();
    assert.deepEqual([await ending, job.read('starts')], [EXITED, 'ran\n']);
  });

  it('keeps the output and status of a command that ended with no runner alive', async () => {
    const job = createJob(`sleep 600 & echo $! > child; ${SCRIPT}`);
    await job.start();
    const child = await job.process('child');
    await job.killRunner();
    job.release();
    await eventually(() => !isAlive(wrapperOf(job)));
    await endJob(job.folder);
    assert.equal(isAlive(child), false);
    assert.deepEqual([await job.ending(), job.output()], [EXITED, 'done\n']);
  });

  it('counts as killed, and does not start again, when all is lost as in a reboot', async () => {
    const job = createJob(SCRIPT);
    await job.start();
    const command = await job.process('pid');
    for (const target of [await job.runner(), wrapperOf(job), command]) await kill(target);
    assert.deepEqual([await job.ending(), job.read('starts')], [{ type: 'killed' }, 'ran\n']);
  });

  it('runs exactly once wherever its caller and runner are killed', async () => {
    const moments = fc.record({ afterMs: fc.nat(25), callerToo: fc.boolean() });
    const property = fc.asyncProperty(moments, async ({ afterMs, callerToo }) => {
      const job = createJob('echo ran >> starts; exit 7');
      const caller = job.spawnCaller();
      const exit = once(caller, 'exit');
      const { runner } = await eventually(async () => {
        const runner = await job.runner();
        return (runner || job.read('starts')) && { runner };
      });
      await sleep(afterMs);
      if (callerToo) caller.kill('SIGKILL');
      if (runner) await kill(runner);
      assert.deepEqual([await job.ending(), job.read('starts')], [EXITED, 'ran\n']);
      await exit;
    });
    await fc.assert(property, { seed: 1, numRuns: 12, endOnFailure: true });
  });

  it('reports a disk that takes no more, and starts once when there is room', async () => {
    const job = createJob('echo ran >> starts; exit 7');
    mkdirSync(join(job.folder, 'state'), { recursive: true });
    writeFileSync(join(job.folder, 'spec.json'), JSON.stringify(job.spec));
    const { folder, spec, env } = job;
    const caller = [process.execPath, JOB_CALLER, JSON.stringify({ folder, spec, env })];
    await assert.rejects(
      execa('sh', ['-c', 'ulimit -f 0; exec "$@"', 'sh', ...caller]),
      /The runner of .* failed \(EFBIG.*the disk has room/,
    );
    assert.equal(await hasStarted(job.folder), false);
    assert.deepEqual([await job.ending(), job.read('starts')], [EXITED, 'ran\n']);
  });
});
