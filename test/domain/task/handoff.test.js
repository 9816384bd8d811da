import assert from 'node:assert/strict';
import { contextLimit, handoffsLeft } from '#dist/domain/task/handoff.js';
import { newTask, NOW, ran, through } from '#support/tasks.js';

const CLAIM = { type: 'claimed', baseCommit: 'base', agent: 'coder-1' };
const ends = (outcome) => (task) => ran(task, 'doer', outcome);
const handoffs = (times) =>
  Array.from({ length: times }, () => [CLAIM, ends({ type: 'handoff', note: 'Half' })]).flat();
const under = (limits) => ({ ...NOW, limits: { ...NOW.limits, ...limits } });

describe('hand-offs', () => {
  it('use no iterations up to their cap, and block the task past it', () => {
    const now = under({ maxCoderIterations: 1 });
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

  it('count as iterations under the limits of an earlier release', () => {
    const now = under({ maxHandoffs: undefined, maxCoderIterations: 5 });
    assert.match(through(newTask('a'), handoffs(5), now).phase.reason, /5 iterations/);
  });

  it('are asked for at no cost of an iteration or a failure', () => {
    const { phase, iteration, streaks } = through(newTask('a'), [CLAIM, ends({ type: 'crowded' })]);
    assert.deepEqual([phase.name, iteration, streaks.failed], ['executing', 1, 0]);
  });

  it("are asked for at a size that suits the model's context", () => {
    assert.equal(contextLimit({}), 150_000);
    assert.equal(contextLimit({}, 'opus[1M]'), 750_000);
    assert.equal(contextLimit({ contextTokens: 9000 }, 'opus[1m]'), 9000);
  });
});
