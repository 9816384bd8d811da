import assert from 'node:assert/strict';
import { commandSpendOf, mergedRuns, takeoverSpendOf } from '#src/domain/budget/command-runs.js';
import { NO_USAGE } from '#src/domain/engine/budget/usage.js';

const run = (costUsd, fields) => ({
  ...{ command: 'takeover', task: 'a', agent: 'me', started: '2020-02-01', ended: '2020-02-01' },
  usage: { ...NO_USAGE, costUsd },
  ...fields,
});

describe('the paid runs of commands', () => {
  it('tell the project what they have spent and reserved', () => {
    assert.equal(commandSpendOf([], []), undefined);
    assert.equal(commandSpendOf([run(1), run(2)], []).spending.total.usd, 3);
    assert.deepEqual(commandSpendOf([], [{ funds: { allowance: { usd: 4 } } }]).reserved, [
      { usd: 4 },
    ]);
  });

  it('count once each, as last recorded', () => {
    const other = run(2, { agent: 'you' });
    assert.deepEqual(mergedRuns([run(1), other], [run(5)]), [run(5), other]);
  });

  it('are charged to the task that was taken over, and not to a later one with its id', () => {
    const runs = [run(1), run(2, { task: 'b' }), run(4, { started: '2020-01-01' })];
    assert.equal(takeoverSpendOf({ id: 'a', created: '2020-02-01' }, runs).usd, 1);
    assert.equal(takeoverSpendOf({ id: 'a', created: '2020-03-01' }, runs), undefined);
  });
});
