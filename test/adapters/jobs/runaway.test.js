import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { isAlive } from '#dist/adapters/system/process-identity.js';
import { eventually, HOLD, JOB_CALLER, useJobs } from '#support/jobs.js';
import { needs } from '#support/needs.js';
import { canMountDisks, smallDisk } from '#support/small-disk.js';

const MB = 2 ** 20;

describe('a runaway job', () => {
  const createJob = useJobs();

  it('is ended past 256 MB on either stream, and only whole first and last lines are kept', async () => {
    // A hole in the file counts as output, and takes no room.
    const flood = (stream) =>
      createJob(`exec >&${stream}; echo first; printf half; "$NODE" -e 'fs.ftruncateSync(1, 257 * 2 ** 20)'
        printf 'half\\nlast\\n'; sleep 600`);
    for (const [at, name] of ['stdout', 'stderr'].entries()) {
      const job = flood(at + 1);
      const reason = 'flooded its output with 257 MB';
      assert.deepEqual(await job.ending(), { type: 'runaway', of: 'output', reason });
      assert.match(job.output(name), /^first\n… \(Liza cut this output.*\)\n(last\n)?$/);
    }
  });

  describe('in memory', () => {
    const hold = (mb) =>
      `"$NODE" -e 'held = Buffer.alloc(${mb} * 2 ** 20, 1); setInterval(() => {}, 1e3)'`;

    it('is ended for the sum of its processes, those in the background too', async () => {
      const job = createJob(`(${hold(70)} & echo $! > pid); ${hold(70)} & ${hold(70)}`, {
        memoryBytes: 250 * MB,
      });
      await job.start();
      const orphan = await job.process('pid');
      const { of, reason } = await job.storedEnding();
      assert.equal(of, 'memory');
      assert.match(
        reason,
        /^took \d+ MB of the 250 MB of memory \(its largest process was "\w+"\)$/,
      );
      assert.equal(isAlive(orphan), false);
    });

    it('is not one whose processes share the same pages', async function () {
      if (process.platform !== 'linux') this.skip();
      needs(this, 'python3');
      const forks = 'import os, time; held = b"x" * (60 << 20); os.fork(); os.fork(); os.fork()';
      const job = createJob(`python3 -c '${forks}; time.sleep(2)'`, { memoryBytes: 250 * MB });
      assert.deepEqual(await job.ending(), { type: 'exited', code: 0 });
    });
  });

  describe('on a small disk', () => {
    let disk;
    before(function () {
      if (!canMountDisks) this.skip();
    });
    afterEach(() => disk.close());

    async function endingOf({ folder, spec, env }) {
      const [program, ...words] = disk.enter();
      const call = [process.execPath, JOB_CALLER, JSON.stringify({ folder, spec, env })];
      const { stdout } = await execa(program, [...words, ...call]);
      return JSON.parse(stdout.split('\n').at(-1)).ending;
    }

    /** A job that works in the folder `work` of a new disk. */
    async function jobOn(options, script) {
      const job = createJob(script);
      disk = await smallDisk(job.spec.cwd, options);
      mkdirSync(join(disk.outside, 'work'));
      job.spec.cwd = job.path('work');
      return job;
    }

    it('is ended for its files, which are named and kept', async () => {
      const script = 'mkdir dumps; echo work > mine; head -c 50m /dev/zero > dumps/1; sleep 600';
      const job = await jobOn('size=60m', script);
      const { of, reason } = await endingOf(job);
      assert.equal(of, 'disk');
      assert.ok(reason.endsWith(`MB of files (most of all in ${job.path('work/dumps')})`), reason);
      assert.equal(readFileSync(join(disk.outside, 'work/mine'), 'utf8'), 'work\n');
      assert.ok(existsSync(join(disk.outside, 'work/dumps/1')));
    });

    it('is named if it fills the disk and fails at once', async () => {
      const job = await jobOn('size=40m', 'cat /dev/zero > core');
      assert.equal((await endingOf(job)).of, 'disk');
    });

    it('loses the large files that it wrote in its scratch folder, and no others', async () => {
      const job = createJob('cd ../scratch; echo 7 > pid; cat /dev/zero > core; sleep 600');
      const scratch = job.path('../scratch');
      job.spec.scratch = [scratch];
      disk = await smallDisk(scratch, 'size=40m');
      writeFileSync(join(disk.outside, 'installed'), Buffer.alloc(MB));
      assert.equal((await endingOf(job)).of, 'disk');
      assert.deepEqual(readdirSync(disk.outside).sort(), ['installed', 'pid']);
    });

    it('is ended for using up the inodes', async () => {
      const script = 'for n in $(seq 900); do : > $n; done; sleep 600';
      const job = await jobOn('size=40m,nr_inodes=1000', script);
      assert.match((await endingOf(job)).reason, /^was filling the disk with \d+ files/);
    });

    it('gives back the room that its output took', async () => {
      const job = createJob('yes; sleep 600');
      disk = await smallDisk(job.folder, 'size=40m');
      assert.equal((await endingOf(job)).of, 'output');
      assert.ok(statSync(join(disk.outside, 'stdout')).size < 3 * MB);
    });

    it('is not one that works while another program fills the disk', async () => {
      const script = `head -c 5m /dev/zero > built; touch ready; ${HOLD}; exit 4`;
      const ending = endingOf(await jobOn('size=60m', script));
      await eventually(() => existsSync(join(disk.outside, 'work/ready')));
      disk.fill();
      writeFileSync(join(disk.outside, 'work/released'), '');
      assert.deepEqual(await ending, { type: 'exited', code: 4 });
    });
  });
});
