import assert from 'node:assert/strict';
import { metricsOf } from '#src/domain/board/metrics.js';
import { answer, approval, newTask, OPEN_GATES, reviewer } from '#support/tasks.js';
import { through, toApproved, toReview } from '#support/tasks.js';

const task = (...steps) => through(newTask('t'), steps);
const MERGE = answer('merged');

describe('the metrics', () => {
  it('give no rate where there is nothing to count', () => {
    const { first_pass_rate, rejection_rate, reviewers } = metricsOf([task()]);
    assert.deepEqual([first_pass_rate, rejection_rate, reviewers], [null, null, []]);
  });

  it("count each reviewer's verdicts, and blame one for red merged checks but not for a conflict", () => {
    const shut = (gate) => toReview('b', 'base', { ...OPEN_GATES, outcome: 'shut', gates: [gate] });
    const { reviewers, ...all } = metricsOf([
      task(...toApproved('c'), MERGE),
      task(
        ...shut('checks'),
        ...shut('tdd'),
        ...shut('scope'),
        ...toReview('c'),
        reviewer('rejected'),
      ),
      task(...toApproved('c'), answer('conflict', { files: [] }), ...toApproved('d'), MERGE),
      task(...toReview('c'), approval('c', { model: 'lax' }), answer('red')),
    ]);
    assert.deepEqual(all, {
      ...{ merged: 2, first_pass_rate: 0.5, approvals: 4, rejections: 1, rejection_rate: 0.2 },
      ...{ approved_then_failed: 1, failed_checks: 1, failed_gates: 2, integration_failures: 2 },
      reverted: 0,
    });
    assert.deepEqual(
      reviewers.map((one) => [
        one.reviewer,
        one.approvals,
        one.rejections,
        one.approved_then_failed,
      ]),
      [
        ['script', 3, 1, 0],
        ['script/lax', 1, 0, 1],
      ],
    );
  });
});
