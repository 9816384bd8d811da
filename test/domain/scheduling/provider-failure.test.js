import assert from 'node:assert/strict';
import { parkingAfter } from '#src/domain/scheduling/provider-failure.js';

const at = (seconds) => new Date(seconds * 1000).toISOString();
const after = (before, started, now, kind, resetsAt) =>
  parkingAfter(before, {
    started: at(started),
    now: now * 1000,
    failure: kind && { kind, message: 'No', resetsAt },
  });

describe('a parked provider', () => {
  it('waits until the reset that it names, or else longer each time', () => {
    assert.equal(after(undefined, 0, 1, 'quota', at(9000)).until, at(9000));
    assert.equal(after(undefined, 0, 1, 'quota', at(0)).until, at(301));
    const first = after(undefined, 0, 1, 'rate_limit');
    assert.deepEqual([first.until, after(first, 7, 8, 'rate_limit').until], [at(6), at(18)]);
  });

  it('is not released, or parked anew, by runs that were under way already', () => {
    const parked = after(undefined, 0, 10, 'quota', at(9000));
    assert.equal(after(parked, 5, 11), parked);
    assert.equal(after(parked, 5, 11, 'rate_limit'), parked);
    assert.equal(after(parked, 9001, 9002), undefined);
  });

  it('waits longer if one of those runs names a later reset', () => {
    const { since, until, times } = after(
      after(undefined, 0, 10, 'rate_limit'),
      5,
      11,
      'quota',
      at(9000),
    );
    assert.deepEqual([since, until, times], [at(10), at(9000), 1]);
  });
});
