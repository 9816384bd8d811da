import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { closingRequest, readJournal } from '#dist/adapters/mailbox/journal.js';
import { jobResult } from '#dist/adapters/jobs/job.js';
import { DOER, eventually, HOLD, mailboxOf, useJobs } from '#support/jobs.js';

const usedMs = (job) => JSON.parse(readFileSync(join(job.folder, 'progress.json'), 'utf8')).usedMs;
const forever = (step) => `while :; do ${step}; sleep 0.1; done`;

describe("a job's limits", () => {
  const createJob = useJobs();

  it('hold with no caller alive', async () => {
    const jobs = [
      createJob(forever('echo busy'), { deadlineMs: 300 }),
      createJob('sleep 600', { idleMs: 300 }),
      createJob('sleep 600'),
    ];
    await Promise.all(jobs.map((job) => job.start()));
    jobs[2].stop();
    const endings = await Promise.all(jobs.map((job) => job.storedEnding()));
    assert.deepEqual(endings, [{ type: 'deadline' }, { type: 'idle' }, { type: 'stopped' }]);
  });

  it('count output, edits and requests as life, but not old files or the runner itself', async () => {
    const limits = { idleMs: 1500, deadlineMs: 3500, ...mailboxOf(DOER) };
    const steps = ['echo', 'echo >&2', 'echo >> a/b/c', 'echo > "$LIZA_MAILBOX/1.request"', ':'];
    const jobs = steps.map((step) => createJob(forever(step), limits));
    for (const job of jobs) {
      mkdirSync(job.path('a/b'), { recursive: true });
      job.spec.lifeSigns = [job.path('missing'), job.spec.cwd];
    }
    const mute = jobs.at(-1);
    mute.spec.lifeSigns.push(mute.folder);
    mute.spec.deadlineMs = 30_000;
    const endings = await Promise.all(jobs.map(async (job) => (await job.ending()).type));
    assert.deepEqual(endings, ['deadline', 'deadline', 'deadline', 'deadline', 'idle']);
  });

  it('end an agent that stays after its closing request, and keep the request', async () => {
    const job = createJob('liza submit-for-review sum; sleep 600', mailboxOf(DOER, 200));
    assert.deepEqual(await job.ending(), { type: 'lingered' });
    assert.deepEqual(closingRequest(await readJournal(job.folder)), {
      command: 'submit-for-review',
    });
  });

  it('do not count time in which the machine slept', async () => {
    const job = createJob(`echo $$ > pid; ${HOLD}`, { deadlineMs: 2500, idleMs: 2500 });
    await job.start();
    const sleepers = [await job.runner(), await job.process('pid')];
    for (const { pid } of sleepers) process.kill(pid, 'SIGSTOP');
    await sleep(2600);
    const before = usedMs(job);
    for (const { pid } of sleepers) process.kill(pid, 'SIGCONT');
    await eventually(() => usedMs(job) > before);
    assert.equal(await jobResult(job.folder), undefined);
    job.release();
    assert.deepEqual(await job.ending(), { type: 'exited', code: 0 });
  });

  it('go on from the time already used when a new runner adopts the job', async () => {
    const job = createJob('sleep 600');
    await job.start();
    await eventually(() => usedMs(job) > 700);
    await job.killRunner();
    const before = usedMs(job);
    const result = job.run();
    assert.ok((await eventually(() => usedMs(job) !== before && { ms: usedMs(job) })).ms > before);
    job.stop();
    await result;
  });
});
