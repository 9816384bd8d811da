import assert from 'node:assert/strict';
import { nextStep } from '#src/domain/engine/task/step.js';
import { approval, CLAIM, doer, lastEvent, newTask, NOW, OPEN_GATES } from '#support/tasks.js';
import { reviewer, through, toApproved, toReview } from '#support/tasks.js';

const TELL = { type: 'tell', text: 'Round up', by: 'me' };
const GUIDANCE = { kind: 'guidance', text: 'Round up' };
const ASKS = doer('blocked', { reason: 'Unsure', questions: ['Up or down?'] });
const FAULT = { type: 'faulted', reason: 'The disk is full' };
const REJECTED = [...toReview('c'), reviewer('rejected')];
const FOR_A_PERSON = [
  ...toReview('c', 'base', { ...OPEN_GATES, concerns: [{ kind: 'path', detail: 'CI' }] }),
  approval('c'),
];

const edit = (changes, more) => ({ type: 'edit', changes, by: 'me', ...more });
const after = (...steps) => through(newTask('a'), steps);

describe("a person's message", () => {
  it('is a note for a doer that has the task, and forgives it nothing', () => {
    for (const steps of [[], [CLAIM], REJECTED]) {
      const [before, told] = [after(...steps), after(...steps, TELL)];
      assert.deepEqual(told.notes.at(-1), GUIDANCE);
      assert.deepEqual(
        [told.phase, told.forgivenIterations, told.reviewCycles],
        [before.phase, 0, before.reviewCycles],
      );
    }
    assert.deepEqual(after(TELL).history.at(-1), {
      time: NOW.time,
      event: 'told',
      agent: 'me',
      reason: 'Round up',
    });
  });

  it('takes back work that was judged without it, with fresh limits', () => {
    for (const steps of [toReview('c'), toApproved('c'), FOR_A_PERSON]) {
      const told = after(...REJECTED, ...steps, TELL);
      assert.deepEqual(
        [told.phase, told.approvals, told.forgivenIterations, told.reviewCycles, told.pull],
        [{ name: 'rejected' }, [], 2, 0, undefined],
      );
    }
    const inPull = { ...after(...toApproved('c')), pull: { number: 7, setbacks: { ci: 2 } } };
    assert.deepEqual(through(inPull, [TELL]).pull, { number: 7, setbacks: {} });
  });

  it('lifts a block only if it is meant to, and the doer then comes first', () => {
    const blocked = [...toReview('c'), FAULT];
    const { phase, notes } = after(...blocked, TELL);
    assert.deepEqual(
      [phase.name, phase.reason, phase.resume, notes.at(-1)],
      ['blocked', FAULT.reason, { name: 'rejected' }, GUIDANCE],
    );
    const freed = after(...blocked, { ...TELL, unblocks: true });
    assert.deepEqual([freed.phase, freed.history.at(-1).agent], [{ name: 'rejected' }, 'me']);
    assert.equal(lastEvent(after(CLAIM, { ...TELL, unblocks: true })), 'told');
  });

  it('carries the question that it answers, as the guidance of an unblock does', () => {
    const asked = { reason: 'Unsure', questions: ['Up or down?'] };
    const unblock = { type: 'unblock', guidance: 'Round up', newIteration: false };
    for (const answer of [TELL, unblock]) {
      assert.deepEqual(after(CLAIM, ASKS, answer).notes.at(-1), { ...GUIDANCE, asked });
      assert.deepEqual(after(CLAIM, FAULT, answer).notes.at(-1), GUIDANCE);
    }
  });

  it('adds its attachments to those that the task has', () => {
    const [one, two] = ['one.png', 'two.png'].map((name) => ({ ...TELL, attachments: [name] }));
    assert.deepEqual(after(one, TELL, two).attachments, ['one.png', 'two.png']);
    assert.equal(after(TELL).attachments, undefined);
  });

  it('is refused by a task that has ended, as an edit is', () => {
    assert.throws(() => after({ type: 'cancel' }, TELL), /cannot be told/);
    assert.throws(() => after({ type: 'cancel' }, edit({ priority: 0 })), /cannot be edited/);
  });
});

describe('an edit', () => {
  const approved = { ...after(...toApproved('c')), acceptance: { tests: '{}' } };
  const WAIT = edit({ dependsOn: ['b', 'c'] }, { mustWait: true });

  it('of when or by whom a task runs leaves its approval standing', () => {
    const edited = through(approved, [edit({ priority: 0, dependsOn: [], size: 'small' })]);
    assert.deepEqual([nextStep(edited), edited.priority], ['merge', 0]);
    assert.deepEqual(edited.history.at(-1), {
      time: NOW.time,
      event: 'edited',
      agent: 'me',
      reason: 'Changed: priority, depends_on, size.',
    });
  });

  it('of what it is to do voids the approval and the hidden tests', () => {
    for (const change of [
      edit({ priority: 0, doneWhen: 'Other' }),
      edit({}, { attachments: ['sketch.png'] }),
    ]) {
      const { phase, approvals, acceptance, notes } = through(approved, [change]);
      assert.deepEqual(
        [phase.name, approvals, acceptance, notes.at(-1)],
        ['rejected', [], undefined, { kind: 'edited', text: '' }],
      );
    }
  });

  it('tells nothing to a doer that has not begun', () => {
    assert.deepEqual(after(edit({ doneWhen: 'Other' }), WAIT).notes, []);
  });

  it('that adds an open dependency puts begun work back in the queue', () => {
    const waits = after(...REJECTED, ...toApproved('d'), WAIT);
    assert.deepEqual(waits.notes.at(-1), { kind: 'waited', text: 'b, c' });
    assert.deepEqual(
      [waits.phase, waits.approvals, waits.isRequeued, waits.hasWaited],
      [{ name: 'initial' }, [], true, true],
    );
    assert.deepEqual([waits.forgivenIterations, waits.reviewCycles], [2, 1]);
    assert.equal(after(...REJECTED, FAULT, WAIT).reviewCycles, 0);
  });

  it('cannot make a task wait for another while it waits for its subtasks', () => {
    const forked = [CLAIM, doer('forked', { count: 1 })];
    assert.throws(() => after(...forked, WAIT), /before its subtasks have ended/);
    assert.equal(after(...forked, edit({ priority: 3 })).priority, 3);
  });
});

describe("a person's approval of a blocked task", () => {
  const APPROVE = { type: 'approve', by: 'me', reason: 'It is there' };

  it('ends one that may be done already, and no other', () => {
    const done = after(CLAIM, doer('blocked', { questions: [], mayBeDone: true }), APPROVE);
    assert.deepEqual(done.phase, { name: 'concluded', status: 'MERGED' });
    assert.deepEqual(done.history.at(-2), {
      time: NOW.time,
      event: 'approved_by_person',
      agent: 'me',
      reason: 'It is there',
    });
    assert.throws(() => after(CLAIM, ASKS, APPROVE), /cannot be approved/);
  });
});
