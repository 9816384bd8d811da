import assert from 'node:assert/strict';
import { nextStep } from '#src/domain/engine/task/step.js';
import { statusOf } from '#src/domain/engine/task/task.js';
import {
  approval,
  CLAIM,
  doer,
  newTask,
  OPEN_GATES,
  PAIR,
  reviewer,
  within,
  through,
  toReview,
} from '#support/tasks.js';

const withPolicy = (policy) =>
  newTask('t', { pair: { ...PAIR, policy: { ...PAIR.policy, ...policy } } });

describe('the task state machine', () => {
  it('names each state as the pipeline does', () => {
    const merged = { type: 'merge-answered', commit: 'c', result: { outcome: 'merged' } };
    const steps = [...toReview('c'), approval('c'), merged];
    assert.deepEqual(
      steps.map((_, at) => statusOf(through(newTask('t'), steps.slice(0, at + 1)))),
      [
        'IMPLEMENTING_CODE',
        'CODE_TO_REVIEW',
        'CODE_TO_REVIEW',
        'REVIEWING_CODE',
        'CODE_APPROVED',
        'MERGED',
      ],
    );
  });

  it('gives one reminder, even across an interruption, and then counts a failure', () => {
    const reminded = through(newTask('t'), [CLAIM, doer('silent'), doer('killed')]);
    assert.deepEqual([reminded.phase.nudge, reminded.iteration], ['reminder', 1]);
    assert.equal(through(reminded, [doer('silent')]).streaks.failed, 1);
  });

  it('goes on at no iteration when a provider is away', () => {
    const task = through(newTask('t'), [CLAIM, doer('unavailable'), doer('unavailable')]);
    assert.deepEqual([nextStep(task), task.iteration], ['doer', 1]);
  });

  it('blocks at the review limit, and an unblock starts the count afresh', () => {
    const round = [...toReview('c'), reviewer('rejected')];
    const now = within({ maxReviewCycles: 2 });
    const blocked = through(newTask('t'), [...round, ...round], now);
    assert.match(blocked.phase.reason, /Rejected 2 times/);
    const again = through(blocked, [{ type: 'unblock', guidance: 'Try this' }, ...round], now);
    assert.deepEqual([statusOf(again), again.iteration], ['CODE_REJECTED', 3]);
  });

  it('goes back to the review, not the doer, once a failing reviewer is mended', () => {
    const task = through(newTask('t'), [...toReview('c'), ...Array(3).fill(reviewer('failed'))]);
    assert.equal(statusOf(task), 'BLOCKED');
    assert.equal(nextStep(through(task, [{ type: 'unblock' }])), 'review');
  });

  it('takes no submission without a checkpoint', () => {
    assert.match(
      through(newTask('t'), [CLAIM, doer('submitted')]).history.at(-1).reason,
      /checkpoint/,
    );
  });

  it('takes no approval that leaves a declared item unaccepted', () => {
    const task = through(newTask('t'), toReview('c', 'base', { ...OPEN_GATES, itemCount: 2 }));
    assert.equal(statusOf(through(task, [approval('c', {}, [1])])), 'REVIEWING_CODE');
    assert.equal(statusOf(through(task, [approval('c', {}, [1, 2])])), 'CODE_APPROVED');
  });

  it('needs the quorum of the highest impact that anyone named, and a rejection wipes it', () => {
    const task = withPolicy({ significant: { quorum: 2 } });
    const half = through(task, [...toReview('c'), approval('c', { impact: 'significant' })]);
    assert.equal(statusOf(half), 'CODE_PARTIALLY_APPROVED');
    assert.equal(statusOf(through(half, [CLAIM])), 'REVIEWING_CODE_2');
    assert.equal(
      statusOf(through(half, [CLAIM, approval('c', { impact: 'standard' })])),
      'CODE_APPROVED',
    );
    const redone = through(half, [CLAIM, reviewer('rejected'), ...toReview('c'), approval('c')]);
    assert.equal(statusOf(redone), 'CODE_PARTIALLY_APPROVED');
  });

  it("does not let the doer's own vendor approve alone where diversity is required", () => {
    const task = through(
      withPolicy({ standard: { quorum: 1, diversity: 'required' } }),
      toReview('c'),
    );
    assert.equal(
      statusOf(through(task, [approval('c', { vendor: 'doer' })])),
      'CODE_PARTIALLY_APPROVED',
    );
    assert.equal(statusOf(through(task, [approval('c', { vendor: 'other' })])), 'CODE_APPROVED');
  });

  it("lets neither an unblock nor a recovery stand in for a person's approval", () => {
    const concerns = [{ kind: 'protected', detail: '' }];
    const task = through(newTask('t'), [
      ...toReview('c', 'base', { ...OPEN_GATES, concerns }),
      approval('c'),
    ]);
    assert.throws(() => through(task, [{ type: 'unblock' }]), /liza approve t/);
    assert.throws(() => through(task, [{ type: 'recover' }]), /liza approve t/);
    assert.throws(() => through(task, [{ type: 'approve', commit: 'other' }]), /another commit/);
    const approved = through(task, [{ type: 'approve', commit: 'c' }]);
    assert.equal(nextStep(approved), 'merge');
    const flaky = { type: 'merge-answered', commit: 'c', result: { outcome: 'flaky', detail: '' } };
    assert.ok(
      through(approved, [flaky]).phase.awaitsApproval,
      'a new concern needs a new approval',
    );
  });
});
