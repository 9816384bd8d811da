import assert from 'node:assert/strict';
import { nextStep } from '#src/domain/engine/task/step.js';
import { isFinished, statusOf } from '#src/domain/engine/task/task.js';
import { answer, CLAIM, lastEvent, newTask, OPEN_GATES } from '#support/tasks.js';
import { through, toApproved, toReview } from '#support/tasks.js';

const after = (...steps) => through(newTask('t'), steps);
const SUBMITTED = toReview('c').slice(0, 2);
const gated = (result) => toReview('c', 'base', { ...OPEN_GATES, ...result });
const shut = (...gates) => gated({ outcome: 'shut', gates, report: 'Red', receipts: ['kept'] });

describe("a step's result", () => {
  it('is refused out of turn, or for another commit', () => {
    const merged = { type: 'merge-answered', commit: 'c', result: { outcome: 'merged' } };
    const checked = { type: 'checked', commit: 'c', result: OPEN_GATES };
    for (const [steps, event] of [
      [[CLAIM], CLAIM],
      [toApproved('c'), { type: 'committed', commit: 'd' }],
      [toApproved('c'), { type: 'refused' }],
      [toApproved('c'), { type: 'retired' }],
      [toApproved('c'), checked],
      [toReview('d').slice(0, 3), checked],
      [toReview('c'), merged],
      [toApproved('d'), merged],
    ]) {
      const task = after(...steps);
      assert.throws(() => through(task, [event]), { name: 'IllegalTransition' }, event.type);
    }
  });

  it('sends a refused submission back to the doer, with the cause', () => {
    const task = after(...SUBMITTED, { type: 'refused', reason: 'No change' });
    assert.deepEqual(
      [nextStep(task), task.notes],
      ['claim', [{ kind: 'refused', text: 'No change' }]],
    );
  });

  it('waits out a deferral, and then does the same step', () => {
    const task = after(CLAIM, { type: 'deferred', until: 'noon', reason: 'Parked' });
    assert.deepEqual([nextStep(task), task.retry], ['back-off', { at: 'noon', reason: 'Parked' }]);
    assert.equal(nextStep(through(task, [{ type: 'passed' }])), 'doer');
  });

  it('keeps the run that a faulted step paid for, and whether a budget was the cause', () => {
    const fault = { type: 'faulted', reason: 'No' };
    const paid = after(CLAIM, { ...fault, run: { step: 2 }, isOverBudget: true });
    assert.deepEqual([paid.runs, paid.phase.isOverBudget], [[{ step: 2 }], true]);
    const plain = after(CLAIM, fault);
    assert.deepEqual([plain.runs, plain.phase.isOverBudget], [[], undefined]);
  });
});

describe("the gates' answer", () => {
  it('is asked for again if they were stopped', () => {
    assert.equal(nextStep(after(...gated({ outcome: 'stopped' }))), 'check');
  });

  it('goes to the doer and to no reviewer if one is shut', () => {
    const task = after(...shut('checks'));
    assert.deepEqual(
      [nextStep(task), task.notes, task.receipts],
      ['claim', [{ kind: 'checks', text: 'Red' }], ['kept']],
    );
    assert.deepEqual([task, after(...shut('tdd'))].map(lastEvent), [
      'checks_failed',
      'gates_failed',
    ]);
  });

  it('leaves what the doer said in place if one is shut, since no reviewer has read it', () => {
    const task = { ...after(...SUBMITTED), doerReport: 'Doubts' };
    assert.equal(through(task, shut('tdd').slice(2)).doerReport, 'Doubts');
  });

  it("counts against a pull request's patience", () => {
    const delivery = { reactions: { validation_failed: { action: 'notify' } } };
    assert.equal(statusOf(through(newTask('t', { delivery }), shut('checks'))), 'BLOCKED');
  });

  it('is logged as passed checks only if checks ran', () => {
    const logged = (...gates) =>
      lastEvent(after(...gated({ receipts: gates.map((gate) => ({ gate })) })));
    assert.deepEqual(
      [logged('junk', 'checks'), logged('junk')],
      ['checks_passed', 'submitted_for_review'],
    );
  });

  it('says nothing of the next commit', () => {
    assert.deepEqual(after(...shut('checks'), ...toReview('d').slice(0, 3)).receipts, []);
  });
});

describe("the merge queue's answer", () => {
  it('records where the work landed, and has the worktree put away', () => {
    const task = after(...toApproved('c'), answer('merged', { mergeCommit: 'm', onto: 'o' }));
    assert.deepEqual(
      [task.phase, nextStep(task)],
      [{ name: 'merged', mergeCommit: 'm', onto: 'o' }, 'retire'],
    );
  });

  it('leaves a withdrawn task approved', () => {
    assert.equal(nextStep(after(...toApproved('c'), answer('withdrawn'))), 'merge');
  });

  it('voids the approval for a conflict or red checks, and blames the commit for the latter', () => {
    for (const [step, note, blamed] of [
      [answer('conflict', { files: ['a.js'] }), { kind: 'conflict', text: 'Conflict in a.js' }],
      [answer('red', { report: 'Red' }), { kind: 'merged-checks', text: 'Red' }, 'c'],
    ]) {
      const task = after(...toApproved('c'), step);
      assert.deepEqual(
        [statusOf(task), task.approvals, task.notes],
        ['INTEGRATION_FAILED', [], [note]],
      );
      assert.deepEqual(
        [lastEvent(task), task.history.at(-1).commit],
        ['integration_failed', blamed],
      );
      assert.equal(lastEvent(through(task, [CLAIM])), 'claimed_for_integration_fix');
    }
  });
});

describe('putting a worktree away', () => {
  const AFRESH = [CLAIM, { type: 'recover', fresh: true }];
  const KEPT = { type: 'retired', keptWorktree: 'It is locked.' };

  it('keeps the ref of each attempt that was saved, and says how to get it back', () => {
    const saving = (savedRef) => [...AFRESH, { type: 'retired', savedRef }];
    const { savedRefs, history } = after(...saving('refs/1'), ...saving(), ...saving('refs/3'));
    assert.deepEqual(savedRefs, ['refs/1', 'refs/3']);
    assert.equal(history.at(-1).reason, 'Get it back with: git branch rescued-t refs/3');
  });

  it('finishes an ended task whose worktree must stay, and notes why', () => {
    const task = after(CLAIM, { type: 'cancel' }, KEPT);
    assert.deepEqual([isFinished(task), task.keptWorktree], [true, 'It is locked.']);
  });

  it('starts no new attempt over one that must stay', () => {
    const task = after(...AFRESH, KEPT);
    assert.deepEqual([statusOf(task), nextStep(task)], ['BLOCKED', undefined]);
    assert.equal(nextStep(through(task, [{ type: 'unblock' }])), 'retire');
  });
});
