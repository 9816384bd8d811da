import assert from 'node:assert/strict';
import { nextStep } from '#src/domain/engine/task/step.js';
import { statusOf } from '#src/domain/engine/task/task.js';
import { answer, lastEvent, newTask, NOW, through, toApproved } from '#support/tasks.js';

const PUSHED = answer('pushed', { number: 7, url: 'url' });
const opened = () =>
  through(newTask('t', { delivery: { branch: 'liza/t' } }), [...toApproved('c'), PUSHED]);
const setback = (kind, ...handled) => answer('setback', { kind, report: 'Mend it', handled });

describe("a task's pull request", () => {
  it('is followed from its push, and the task never goes to the merge queue', () => {
    const task = opened();
    assert.deepEqual([nextStep(task), lastEvent(task)], ['deliver', 'pull_request_opened']);
    assert.deepEqual(task.pull, { number: 7, url: 'url', commit: 'c', handled: [], setbacks: {} });
  });

  it('ends the task as merged, and notes a last round that it lacks', () => {
    const merge = { mergeCommit: 'm', onto: 'o', unmerged: 'b' };
    const task = through(opened(), [answer('pull-merged', merge)]);
    assert.deepEqual([task.phase, nextStep(task)], [{ name: 'merged', ...merge }, 'retire']);
  });

  it('abandons the task when it is closed, by way of saving its work', () => {
    const task = through(opened(), [answer('pull-closed', { url: 'url' })]);
    assert.deepEqual([statusOf(task), nextStep(task)], ['ABANDONED', 'retire']);
  });

  it('sends the task round again with no approval, and tells the doer why', () => {
    for (const [step, kind, text] of [
      [setback('ci_failed'), 'ci', 'Mend it'],
      [setback('changes_requested'), 'pull-review', 'Mend it'],
      [setback('merge_conflict'), 'conflict', 'Mend it'],
      [answer('branch-moved'), 'branch-moved', 'liza/t'],
    ]) {
      const task = through(opened(), [step]);
      assert.deepEqual(
        [nextStep(task), task.approvals, task.notes],
        ['claim', [], [{ kind, text }]],
      );
    }
  });

  it('counts setbacks from the first of their kind, across pushes', () => {
    const once = through(opened(), [setback('ci_failed', 'ci c'), ...toApproved('d'), PUSHED]);
    const { pull } = through(once, [setback('ci_failed', 'ci d')], { ...NOW, time: '2020-02-02' });
    assert.deepEqual(
      [pull.commit, pull.handled, pull.setbacks],
      ['d', ['ci c', 'ci d'], { ci_failed: { count: 2, since: NOW.time } }],
    );
  });

  it('remembers the last hundred things that the doer was sent', () => {
    const { handled } = through(opened(), [setback('ci_failed', ...Array(101).keys())]).pull;
    assert.deepEqual([handled.length, handled[0]], [100, 1]);
  });
});
