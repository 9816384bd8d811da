import assert from 'node:assert/strict';
import { runExampleGoal } from '#support/example-goal.js';

const KILLER = new URL('fixtures/die-in-transition.js', import.meta.url);

describe('a goal', function () {
  this.timeout(600_000);

  it('goes from its document to checked code, each task once, though workers die in transitions', () =>
    runExampleGoal({ NODE_OPTIONS: `--import=${KILLER}` }, ({ isMarked }) => {
      for (const stage of ['planned', 'half-added', 'added'])
        assert.ok(isMarked(`died-${stage}`), stage);
    }));
});
