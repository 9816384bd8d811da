import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { listFolder, readText, writeJson, writeText } from '#dist/adapters/system/files.js';
import { lockHolder, tryLock, withLock } from '#dist/adapters/system/process-lock.js';
import { enterThrowawayHome, until } from '#support/throwaway-home.js';

const PRELUDE = `
  import { once } from 'node:events';
  import { readFile, writeFile } from 'node:fs/promises';
  import { tryLock, withLock } from '#dist/adapters/system/process-lock.js';
  const lock = process.env.HOME + '/lock';`;

describe('process lock', () => {
  let home, lock;
  beforeEach(async () => {
    home = await enterThrowawayHome();
    lock = home.path('lock');
  });
  afterEach(() => home.remove());

  async function startHolder() {
    const holder = home.node(`${PRELUDE}
      await tryLock(lock, { job: 'merge' });
      console.log('held');
      process.stdin.resume();`);
    await holder.nextLine();
    return holder;
  }

  /** Lets four processes run `source` from the same moment. */
  async function race(source) {
    const racers = [1, 2, 3, 4].map(() =>
      home.node(`${PRELUDE} console.log('set'); await once(process.stdin, 'data'); ${source}`),
    );
    await Promise.all(racers.map((racer) => racer.nextLine()));
    for (const racer of racers) racer.send('go');
    return Promise.all(racers.map((racer) => racer.nextLine()));
  }

  it('loses no update among processes that race, and does not grow', async () => {
    await writeText(home.path('count'), '0');
    await race(`
      const count = process.env.HOME + '/count';
      const add = async () => writeFile(count, String(Number(await readFile(count)) + 1));
      for (let turn = 0; turn < 25; turn++) await withLock(lock, add);
      console.log('done');`);
    assert.equal(await readText(home.path('count')), '100');
    assert.ok((await listFolder(lock)).length <= 4);
  });

  it('names its holder, and passes to exactly one contender when that is killed', async () => {
    const holder = await startHolder();
    const { pid, job } = await lockHolder(lock);
    assert.deepEqual({ pid, job }, { pid: holder.pid, job: 'merge' });
    assert.equal(await tryLock(lock), undefined);

    await holder.kill();
    assert.equal(await lockHolder(lock), undefined);
    const won = await race('console.log(Boolean(await tryLock(lock))); process.stdin.resume();');
    assert.deepEqual(won.sort(), ['false', 'false', 'false', 'true']);
  });

  it('says once whom it has long been waiting for', async () => {
    const holder = await startHolder();
    const told = [];
    const waiting = withLock(
      lock,
      async () => 'ran',
      ({ pid }) => told.push(pid),
    );
    await until(() => told.length > 0);
    await holder.kill();
    assert.equal(await waiting, 'ran');
    assert.deepEqual(told, [holder.pid]);
  });

  it('is not held by a process that has reused the pid of its holder', async () => {
    await writeJson(home.path('lock', '7'), { pid: process.pid, started: 'before the reboot' });
    assert.ok(await tryLock(lock));
  });

  it('is not held by a damaged claim', async () => {
    for (const [index, damage] of ['{"pid":', '\0\0\0', '{}', 'null'].entries()) {
      await writeText(home.path('lock', String(10 * (index + 1))), damage);
      assert.ok(await tryLock(lock), damage);
    }
  });

  it('is released when the work throws', async () => {
    await assert.rejects(
      withLock(lock, () => Promise.reject(new Error('broke'))),
      /broke/,
    );
    assert.equal(await lockHolder(lock), undefined);
  });

  it("does not free the next holder's lock when released twice", async () => {
    const release = await tryLock(lock);
    await release();
    await tryLock(lock, { turn: 2 });
    await release();
    assert.equal((await lockHolder(lock)).turn, 2);
  });

  it('does not bring back a folder that was deleted under it', async () => {
    await withLock(lock, () => rm(lock, { recursive: true }));
    assert.equal(existsSync(lock), false);
  });
});
