import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { endOrphans, entriesIn, restoreStrays } from '#dist/adapters/jobs/process-list.js';
import { identify, isAlive } from '#dist/adapters/system/process-identity.js';
import { withFastClock } from '#support/fast-clock.js';
import { eventually, HOLD, kill, useJobs } from '#support/jobs.js';

describe('a job that loses its runner or its folder', () => {
  const createJob = useJobs();

  async function started(script) {
    const job = createJob(`echo $$ > pid; ${script}`);
    const processList = (job.spec.processList = job.path('processList'));
    mkdirSync(processList);
    await job.start();
    await eventually(async () => (await entriesIn(processList)).size);
    return { job, processList, command: await job.process('pid'), runner: await job.runner() };
  }

  it('is taken over from a frozen runner, and leaves the processList at its end', async () => {
    const { job, processList, command, runner } = await started(HOLD);
    process.kill(runner.pid, 'SIGSTOP');
    const ending = job.ending();
    await withFastClock(() => eventually(() => !isAlive(runner)));
    assert.ok(isAlive(command));
    job.release();
    assert.deepEqual(await ending, { type: 'exited', code: 0 });
    await eventually(() => !readdirSync(processList).length);
  });

  it('is found by the processList once its folder is gone, and then counts as killed', async () => {
    const { job, processList, command } = await started('sleep 600');
    await job.killRunner();
    assert.deepEqual([await endOrphans(processList), isAlive(command)], [false, true]);
    rmSync(job.folder, { recursive: true });
    assert.deepEqual([await endOrphans(processList), isAlive(command)], [true, false]);
    await restoreStrays(processList);
    assert.deepEqual(readdirSync(processList), []);
    assert.deepEqual(await job.ending(), { type: 'killed' });
  });

  it('is ended by its runner although a new job has taken its folder', async () => {
    const { job, command, runner } = await started(HOLD);
    process.kill(runner.pid, 'SIGSTOP');
    rmSync(job.folder, { recursive: true });
    await job.start();
    process.kill(runner.pid, 'SIGCONT');
    await eventually(() => !isAlive(runner));
    assert.equal(isAlive(command), false);
    job.release();
    assert.deepEqual(await job.ending(), { type: 'exited', code: 0 });
  });

  it('costs no stranger its life, whose pid is in an old entry', async () => {
    const processList = createJob('').spec.cwd;
    const stranger = identify(spawn('sleep', ['600']).pid);
    const entry = {
      process: { ...stranger, started: 'earlier' },
      record: join(processList, 'gone'),
    };
    writeFileSync(join(processList, String(stranger.pid)), JSON.stringify(entry));
    writeFileSync(join(processList, '1'), '{"proc');
    assert.deepEqual([await endOrphans(processList), isAlive(stranger)], [false, true]);
    await kill(stranger);
  });
});
