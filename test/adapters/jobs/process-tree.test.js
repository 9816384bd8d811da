import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromPs } from '#dist/adapters/jobs/process-table.js';
import { identify, isAlive } from '#dist/adapters/system/process-identity.js';
import { eventually, HOLD, kill, useJobs } from '#support/jobs.js';
import { needs } from '#support/needs.js';

// Node, because macOS has no setsid program. With `stay` the parent lives on.
const detach = (name, { env = 'process.env', stay = false, first = '' } = {}) =>
  `"$NODE" -e 'const child = child_process.spawn("/bin/sh",
    ["-c", process.argv[1]], { detached: true, stdio: "ignore", env: ${env} });
    ${stay ? '' : 'child.unref()'}' '${first} echo $$ > ${name}; exec /bin/sleep 600' &`;

describe("a job's process tree", () => {
  const createJob = useJobs();
  const strangers = [];
  const startStranger = (env) => {
    const { pid } = spawn('/bin/sleep', ['600'], { detached: true, stdio: 'ignore', env });
    strangers.push(identify(pid));
    return strangers.at(-1);
  };
  afterEach(() => Promise.all(strangers.splice(0).map(kill)));

  it('is gone after a clean exit, however it hid, while namesakes live on', async () => {
    const job = createJob(`
      ${detach('daemon', { first: 'trap "" TERM;' })}
      ${detach('descendant', { env: '{}', stay: true })}
      (env -i /bin/sleep 600 & echo $! > unmarked)
      ${HOLD}`);
    const neighbour = createJob('echo $$ > pid; exec /bin/sleep 600');
    await Promise.all([job.start(), neighbour.start()]);
    const children = await Promise.all(['daemon', 'descendant', 'unmarked'].map(job.process));
    const others = [startStranger(), await neighbour.process('pid')];
    assert.deepEqual(children.map(isAlive), [true, true, true]);
    job.release();
    assert.deepEqual(await job.ending(), { type: 'exited', code: 0 });
    assert.deepEqual(children.map(isAlive), [false, false, false]);
    assert.deepEqual(others.map(isAlive), [true, true]);
  });

  it('is asked to end before it is killed, even when it is suspended', async () => {
    const job = createJob(`trap 'echo saved; exit' TERM; echo $$ > pid; ${HOLD}`);
    await job.start();
    process.kill((await job.process('pid')).pid, 'SIGSTOP');
    job.stop();
    assert.deepEqual(await job.storedEnding(), { type: 'stopped' });
    assert.equal(job.output(), 'saved\n');
  });

  it('is ended by the next runner when the first dies halfway, for the same reason', async () => {
    const script = `trap 'echo $$ > asked' TERM; echo $$ > pid; while :; do sleep 0.05; done`;
    const job = createJob(script);
    await job.start();
    const [command, runner] = [await job.process('pid'), await job.runner()];
    job.stop();
    await eventually(() => job.read('asked'));
    await kill(runner);
    renameSync(job.spec.stopFile, `${job.spec.stopFile}.withdrawn`);
    assert.deepEqual(await job.ending(), { type: 'stopped' });
    assert.equal(isAlive(command), false);
  });

  it("is ended when the job's folder disappears", async () => {
    const job = createJob('echo $$ > pid; sleep 600');
    await job.start();
    const processes = [await job.process('pid'), await job.runner()];
    renameSync(job.folder, `${job.folder}.gone`);
    await eventually(() => !processes.some(isAlive));
  });

  it("spares a stranger that was given the job's old pid", async () => {
    const job = createJob('echo $$ > pid; exec sleep 600');
    await job.start();
    await job.process('pid');
    const path = join(job.folder, 'state/launch.json');
    const launch = JSON.parse(readFileSync(path, 'utf8'));
    for (const target of [await job.runner(), launch.wrapper, launch.command]) await kill(target);
    const stranger = await eventually(() => {
      const candidate = startStranger();
      return ![launch.wrapper, launch.command].some((old) => old.started === candidate.started)
        ? candidate
        : undefined;
    });
    launch.wrapper.pid = launch.command.pid = stranger.pid;
    writeFileSync(path, JSON.stringify(launch));
    assert.deepEqual(await job.ending(), { type: 'killed' });
    assert.equal(isAlive(stranger), true);
  });

  it('can be read from ps, as on macOS', function () {
    needs(this, 'ps');
    const { pid } = startStranger({ MARK: '1' });
    const row = tableFromPs().find((each) => each.pid === pid);
    assert.deepEqual([row.parent, row.groups], [process.pid, [pid]]);
    assert.match(row.started, /^\w{3} \w{3} \d+ [\d:]{8} \d{4}$/);
    assert.deepEqual([row.hasVariable('MARK'), row.hasVariable('ARK')], [true, false]);
  });
});
