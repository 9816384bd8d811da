import assert from 'node:assert/strict';
import { threadOf } from '#src/domain/tasks/thread.js';
import { CLAIM, doer, newTask, reviewer, through, toReview } from '#support/tasks.js';

const round = (commit, checkpoint) => [
  CLAIM,
  doer('submitted', {}, { checkpoint }),
  ...toReview(commit).slice(2),
];

describe("a task's thread", () => {
  it('has what each side said, and the start of a checkpoint whose text is lost', () => {
    const task = through(newTask('t'), [
      ...[...round('c', '{"intent":"Add it"}'), reviewer('rejected', { reason: 'No test' })],
      ...[...round('d', '{"intent":"Te'), reviewer('approved', { commit: 'd', evidence: 'Seen' })],
    ]);
    assert.deepEqual(
      threadOf(task, (text) => text).map(({ entry, words }) => `${entry.agent}: ${words}`),
      ['doer-1: Add it', 'reviewer-1: No test', 'doer-1: {"intent":"Te', 'reviewer-1: Seen'],
    );
  });
});
