import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { outcomeOf } from '#dist/activities/agents/outcome.js';
import { assertRoom, watchingRoom } from '#dist/adapters/system/disk.js';

// Only root can mount a disk that is small enough to fill, so the disk's figures are scripted.
describe('a full disk', () => {
  const { statfs } = fs;
  function report(freeBlocks) {
    fs.statfs = async () => ({ blocks: 1e6, bsize: 4096, bavail: freeBlocks() });
    syncBuiltinESMExports();
  }
  afterEach(() => {
    fs.statfs = statfs;
    syncBuiltinESMExports();
  });

  it('lets nothing start', async () => {
    report(() => 10);
    await assert.rejects(assertRoom(['/data']), /No space left on device: \/data/);
  });

  it('is remembered for a job that ends only once there is room again', async () => {
    let looks = 0;
    const job = new Promise((end) => report(() => (looks++ ? 1e5 : (end({}), 0))));
    assert.deepEqual(await watchingRoom('first', ['/data'], job), { wasStarved: true });
    const next = await watchingRoom('next', ['/data'], Promise.resolve({}));
    assert.deepEqual(next, { wasStarved: false });
  });

  it("turns an agent's failure into an interruption", async () => {
    const ending = { type: 'exited', code: 1 };
    const evidence = { ending, summary: { lastWords: '' }, plan: { provider: 'claude' } };
    const typeWhen = async (wasStarved) => (await outcomeOf({}, { ...evidence, wasStarved })).type;
    assert.deepEqual([await typeWhen(false), await typeWhen(true)], ['failed', 'killed']);
  });
});
