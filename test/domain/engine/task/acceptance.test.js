import assert from 'node:assert/strict';
import { afterEarlyTester, testerGoesOn } from '#src/domain/engine/task/early-tester.js';
import { testersAssignment } from '#src/domain/engine/task/early-tester.js';
import { nextStep } from '#src/domain/engine/task/step.js';
import { CLAIM, doer, lastEvent, newTask, NOW, OPEN_GATES, ran } from '#support/tasks.js';
import { reviewer, through, toReview } from '#support/tasks.js';

const toTester = (commit) => toReview(commit, 'base', { ...OPEN_GATES, needsAcceptance: true });
const tester = (type, outcome, fields) => (task) =>
  ran(task, 'tester', { type, reason: 'why', ...outcome }, fields);
const TESTED = (task) => ran(task, 'tester', { type: 'tested', tests: '{}' }, { conversation: 1 });
const PROVEN = { tests: '{}', conversation: 1, isProven: true };
const accepted = (more) => ({ type: 'accepted', commit: 'c', acceptance: PROVEN, ...more });
const after = (...steps) => through(newTask('a'), [...toTester('c'), ...steps]);

describe("a tester's run", () => {
  it('leaves its tests to be run, and its conversation to the first review alone', () => {
    const tested = after(TESTED);
    assert.deepEqual(
      [nextStep(tested), tested.acceptance, tested.phase.commit],
      ['accept', { tests: '{}', conversation: 1 }, 'c'],
    );
    assert.deepEqual(tested.history.at(-1), {
      time: NOW.time,
      event: 'tests_submitted',
      agent: 'tester-1',
      reason: undefined,
    });
    const reviewed = through(tested, [accepted(), reviewer('rejected')]);
    assert.deepEqual(reviewed.acceptance, { ...PROVEN, conversation: undefined });
  });

  for (const [ends, lack] of [
    [['blocked'], 'The tester wrote no test. why'],
    [['silent', 'silent'], 'The tester submitted nothing, even after a reminder.'],
    [['failed', 'failed'], 'The tester failed. why'],
    [['overflowed'], 'The tester failed. why'],
  ]) {
    it(`holds no task up once it has ended as: ${ends.join(', ')}`, () => {
      const runs = ends.map((type) => tester(type));
      assert.equal(nextStep(after(...runs.slice(0, -1))), 'tester');
      const task = after(...runs);
      assert.deepEqual(
        [nextStep(task), task.acceptance, lastEvent(task)],
        ['accept', { lack }, 'tests_not_written'],
      );
    });
  }

  it('is made again if it was only interrupted, even after a reminder or a failure', () => {
    for (const first of ['silent', 'failed'])
      assert.equal(nextStep(after(tester(first), tester('killed'))), 'tester');
  });
});

describe('the result of the acceptance tests', () => {
  it('sends passing work to its review, at the commit that holds the tests which stay', () => {
    const given = { receipts: [{ gate: 'acceptance' }], items: { json: '[1]', count: 1 } };
    const same = after(TESTED, accepted(given));
    assert.deepEqual(
      [nextStep(same), lastEvent(same), same.receipts, same.items],
      ['review', 'tests_submitted', given.receipts, given.items],
    );
    const added = after(TESTED, accepted({ commit: 'd' }));
    assert.deepEqual(
      [added.phase, added.reviewCommit, added.history.at(-1)],
      [
        { name: 'reviewing', commit: 'd' },
        'd',
        { time: NOW.time, event: 'tests_added', commit: 'd' },
      ],
    );
  });

  it('sends failing work back, and calls no second tester for the rework', () => {
    const failed = after(TESTED, accepted({ report: 'T1 fails' }));
    assert.deepEqual(
      [failed.phase.name, failed.notes.at(-1), lastEvent(failed)],
      ['rejected', { kind: 'acceptance', text: 'T1 fails' }, 'acceptance_failed'],
    );
    const again = through(failed, toTester('d'));
    assert.deepEqual([nextStep(again), again.acceptance], ['accept', PROVEN]);
  });

  it('gives the tester another turn if its tests were discarded', () => {
    const task = after(TESTED, accepted({ acceptance: undefined }));
    assert.deepEqual([nextStep(task), lastEvent(task)], ['tester', 'tests_discarded']);
  });

  it('is refused at any other step', () => {
    assert.throws(() => after(accepted()), /cannot take the result of tests/);
  });
});

describe('a tester beside the doer', () => {
  const earlyTester = { step: 2, base: 'start', slot: 1, provider: 'script' };
  const claimed = (more) =>
    through(newTask('a'), [{ ...CLAIM, earlyTester: { ...earlyTester, ...more } }]);
  const granted = claimed({ grant: { slot: 2 } });

  it('is given the task at its base, with nothing of its past', () => {
    const given = testersAssignment(granted, earlyTester);
    const { step, phase, worktree, baseCommit, reviewCommit, runs, history } = given;
    assert.deepEqual(
      [nextStep(given), step, phase.commit, worktree, baseCommit, reviewCommit, runs, history],
      ['tester', 2, 'start', 'in-use', 'start', 'start', undefined, undefined],
    );
  });

  it('goes on while the task is on its way to the tests, and no further', () => {
    const goesOn = (steps, from = granted) => {
      const before = through(from, steps.slice(0, -1));
      const event = typeof steps.at(-1) === 'function' ? steps.at(-1)(before) : steps.at(-1);
      return testerGoesOn(before, event, through(before, [event]));
    };
    const way = toTester('c').slice(1);
    const deferred = { type: 'deferred', until: 'noon', reason: 'No quota' };
    const passed = { type: 'passed' };
    const onTheWay = [1, 2, 3].map((count) => way.slice(0, count));
    for (const steps of [...onTheWay, [doer('failed')], [doer('killed')], [deferred]])
      assert.equal(goesOn(steps), true);
    assert.equal(goesOn([...way.slice(0, 2), passed]), true);
    for (const steps of [[passed], [doer('blocked')], toReview('c').slice(1)])
      assert.equal(goesOn(steps), false);
    assert.equal(goesOn(way.slice(0, 1), claimed()), false);
    assert.equal(testerGoesOn(newTask('a'), CLAIM, claimed()), true);
  });

  it('is charged for a run that wrote nothing, and then has its usual turn', () => {
    for (const [event, runs] of [
      [tester('killed')(granted), 1],
      [{ type: 'faulted', reason: 'why', run: { agent: 'tester-1' } }, 1],
      [{ type: 'faulted', reason: 'why' }, 0],
      [{ type: 'passed' }, 0],
    ]) {
      const task = afterEarlyTester(granted, event, NOW);
      assert.deepEqual([task.runs.length, task.earlyTester], [runs, undefined]);
      assert.equal(nextStep(through(task, toTester('c').slice(1))), 'tester');
    }
  });

  it('has its tests marked as early, under its own name', () => {
    const task = through(afterEarlyTester(granted, TESTED(granted), NOW), toTester('c').slice(1));
    assert.deepEqual(task.acceptance, { tests: '{}', conversation: 1, isEarly: true });
    assert.equal(task.history.at(-1).agent, 'tester-1');
  });
});
