import assert from 'node:assert/strict';
import { keyOf, mayLand } from '#src/domain/engine/merge.js';

describe('a merge request', () => {
  const gatesPassed = (request) =>
    ['open', 'fixes-only', 'closed', 'stopped'].filter((gate) => mayLand(request, gate));

  it('lands through an open gate, on a failing base only as its fix, and never once withdrawn', () => {
    assert.deepEqual(gatesPassed({}), ['open']);
    assert.deepEqual(gatesPassed({ fixesBase: true }), ['open', 'fixes-only']);
    assert.deepEqual(gatesPassed({ fixesBase: true, withdrawn: true }), []);
  });

  it('is known by its task and step, and a sync by its ticket', () => {
    assert.equal(keyOf({ kind: 'merge', task: 'a', step: 7 }), 'a#7');
    assert.equal(keyOf({ kind: 'sync', ticket: 'first' }), 'first');
  });
});
