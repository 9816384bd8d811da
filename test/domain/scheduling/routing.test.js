import assert from 'node:assert/strict';
import { route } from '#src/domain/scheduling/routing.js';

const OCCASION = { role: 'coder', roleType: 'doer', iteration: 2, left: 0.25 };
const applies = (rule) => route([rule], OCCASION) !== undefined;

describe('a routing rule', () => {
  it('applies only if all that it names holds', () => {
    for (const [key, fits, misses] of [
      ['roles', ['coder'], ['planner']],
      ['roles', ['doer'], ['reviewer']],
      ['sizes', ['medium'], ['small', 'large']],
      ['fromIteration', 2, 3],
      ['toIteration', 2, 1],
      ['budgetLeftBelow', 0.26, 0.25],
    ])
      assert.deepEqual([applies({ [key]: fits }), applies({ [key]: misses })], [true, false], key);
  });

  it('is the first that does, and says why', () => {
    const rule = { roles: ['doer'], sizes: ['medium'], toIteration: 2, budgetLeftBelow: 0.5 };
    assert.deepEqual(route([{ sizes: ['large'] }, { ...rule, use: ['cheap'] }, {}], OCCASION), {
      use: ['cheap'],
      reason: 'routing rule 2: coder, a medium task, iteration 2, 25% of the budget left',
    });
    assert.equal(route([{}], OCCASION).reason, 'routing rule 1');
  });
});
