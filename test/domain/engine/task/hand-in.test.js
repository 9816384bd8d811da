import assert from 'node:assert/strict';
import { nextStep } from '#src/domain/engine/task/step.js';
import { takeoversOf } from '#src/domain/engine/task/take-over.js';
import { CLAIM, newTask, NOW, reviewer, through, toReview, within } from '#support/tasks.js';

const handedIn = (more) => newTask('t', { handIn: { by: 'person', ...more } });
const REJECTED = [CLAIM, ...toReview('c').slice(2), reviewer('rejected')];

describe('work that a person hands in', () => {
  it('goes to the gates with no doer run, with their declarations and under their name', () => {
    const task = through(handedIn({ declared: '[]' }), [CLAIM]);
    assert.deepEqual([nextStep(task), task.declared], ['commit', ['[]']]);
    assert.deepEqual(takeoversOf(task), [{ by: 'person', time: NOW.time }]);
  });

  it('pays no doer after a rejection until they ask, and then goes on as any task', () => {
    const blocked = through(handedIn(), REJECTED);
    assert.match(blocked.phase.reason, /^why\nMend your work/);
    const mended = through(blocked, [{ type: 'unblock' }, ...toReview('d'), reviewer('rejected')]);
    assert.equal(nextStep(mended), 'claim');
  });

  it('goes to a doer, which has all its iterations, if they allowed that', () => {
    const now = within({ maxCoderIterations: 1 });
    assert.equal(nextStep(through(handedIn({ mayFix: true }), [...REJECTED, CLAIM], now)), 'doer');
  });
});
