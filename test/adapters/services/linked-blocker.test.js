import assert from 'node:assert/strict';
import { linkedBlocker } from '#dist/adapters/trackers/linked-blocker.js';
import { nameOfKey } from '#dist/domain/tickets/reading.js';

const at = (path, stage) => ({
  ...{ key: path.split('/').at(-1), title: 'A', stage },
  url: `https://forge.test/${path}`,
});

describe('a linked blocker', () => {
  it('keeps its number and stage within the repository', () => {
    const linked = at('acme/app/-/work_items/5', 'review');
    assert.equal(linkedBlocker(at('acme/app/-/issues/9'), linked), linked);
  });

  it("is not taken for this repository's issue of the same number", () => {
    const from = (stage) => linkedBlocker(at('acme/app/issues/9'), at('acme/lib/issues/5', stage));
    assert.deepEqual(from('review'), { key: 'acme/lib#5', title: 'A', stage: 'other' });
    assert.equal(from('done').stage, 'done');
    assert.equal(nameOfKey(from('done').key), 'acme/lib#5');
  });
});
