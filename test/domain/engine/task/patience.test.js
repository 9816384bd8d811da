import assert from 'node:assert/strict';
import { withinPatience } from '#src/domain/engine/task/after-pull.js';
import { newTask, NOW } from '#support/tasks.js';

const MINUTE = 60_000;
const failed = (reaction, events, kind = 'validation_failed') => ({
  ...newTask('a'),
  delivery: { branch: 'liza/a', base: 'main', reactions: { [kind]: reaction } },
  // A minute apart, and the last one now.
  history: events.map((event, at) => ({
    event,
    time: new Date(Date.parse(NOW.time) - (events.length - 1 - at) * MINUTE).toISOString(),
  })),
});
const after = (task, kind = 'validation_failed') => {
  const next = withinPatience(task, kind, NOW);
  return next === task ? 'goes on' : next.phase.name;
};

describe("a reaction's patience", () => {
  const TWICE = { action: 'reinvoke', maxRetries: 2 };
  const THREE = ['checks_failed', 'gates_failed', 'checks_failed'];

  it('has no end without a reaction or a limit', () => {
    assert.equal(after({ ...failed(TWICE, THREE), delivery: undefined }), 'goes on');
    assert.equal(after(failed({ action: 'reinvoke' }, THREE)), 'goes on');
  });

  it('allows so many retries, and then blocks the task and names the setting', () => {
    assert.equal(after(failed(TWICE, THREE.slice(1))), 'goes on');
    const { phase } = withinPatience(failed(TWICE, THREE), 'validation_failed', NOW);
    assert.equal(phase.name, 'blocked');
    assert.equal(phase.reason, 'The gates stopped it 3 times (reactions.validation_failed).');
  });

  it('counts only its own kind of failure, since the last approval or unblocking', () => {
    for (const fresh of ['approved', 'unblocked'])
      assert.equal(after(failed(TWICE, [...THREE, fresh, 'checks_failed'])), 'goes on');
    const stuck = (events) => after(failed(TWICE, events, 'agent_stuck'), 'agent_stuck');
    assert.equal(stuck([...THREE, 'run_failed']), 'goes on');
    assert.equal(stuck(['run_failed', 'run_failed', 'run_failed']), 'blocked');
  });

  it('ends once the first failure is old enough', () => {
    const reaction = { action: 'reinvoke', escalateAfterMs: 2 * MINUTE };
    assert.equal(after(failed(reaction, THREE.slice(1))), 'goes on');
    assert.equal(after(failed(reaction, THREE)), 'blocked');
  });

  it('blocks at once for notify, ends the task for skip, and leaves a blocked task as it is', () => {
    assert.equal(after(failed({ action: 'notify' }, ['gates_failed'])), 'blocked');
    assert.equal(after(failed({ action: 'skip' }, ['gates_failed'])), 'abandoned');
    const blocked = {
      ...failed({ action: 'skip' }, THREE),
      phase: { name: 'blocked', reason: 'Own' },
    };
    assert.equal(withinPatience(blocked, 'validation_failed', NOW), blocked);
  });
});
