import assert from 'node:assert/strict';
import { contextLimit, handoffsLeft, handoffText } from '#src/domain/engine/task/handoff.js';
import { CLAIM, doer, newTask, through, within } from '#support/tasks.js';

const handoffs = (times) =>
  Array.from({ length: times }, () => [CLAIM, doer('handoff', { note: 'Half' })]).flat();

describe('hand-offs', () => {
  it('use no iterations up to their cap, and block the task past it', () => {
    const now = within({ maxCoderIterations: 1 });
    const task = through(newTask('a'), handoffs(3), now);
    assert.equal(task.phase.name, 'initial');
    const { phase, notes } = through(task, handoffs(1), now);
    assert.deepEqual([phase.cause, phase.resume.name, notes.length], ['exhausted', 'initial', 4]);
    assert.match(phase.reason, /3 hand-offs \(handoff\.max\)/);
  });

  it('are counted afresh in a new attempt', () => {
    const task = through(newTask('a'), handoffs(3));
    const fresh = through(task, [{ type: 'recover', fresh: true, reason: 'Again' }]);
    assert.deepEqual([handoffsLeft(task, 3), handoffsLeft(fresh, 3)], [0, 3]);
  });

  it('are asked for at no cost of an iteration or a failure', () => {
    const { phase, iteration, streaks } = through(newTask('a'), [CLAIM, doer('crowded')]);
    assert.deepEqual([phase.name, iteration, streaks.failed], ['executing', 1, 0]);
  });

  it("are asked for at a size that suits the model's context", () => {
    assert.equal(contextLimit({}), 150_000);
    assert.equal(contextLimit({}, 'opus[1M]'), 750_000);
    assert.equal(contextLimit({ contextTokens: 9000 }, 'opus[1m]'), 9000);
  });

  it('are not used up by other notes', () => {
    assert.equal(handoffsLeft(through(newTask('a'), [CLAIM, doer('failed')]), 3), 3);
  });

  it('give the next run the parts that were written, and no empty heading', () => {
    const notes = { summary: 'Half', nextStep: 'Test', failed: [], deadEnds: ['A', 'B'] };
    assert.equal(
      handoffText(notes),
      'Half\n\nDead ends, not to be tried again:\n- A\n- B\n\nNext: Test',
    );
    assert.match(handoffText({ ...notes, hypothesis: 'A race' }), /\n\nHypothesis: A race\n\n/);
  });
});
