import assert from 'node:assert/strict';
import { sharedWithTester } from '#src/domain/engine/budget/task-budget.js';
import {
  allot,
  isStarvedByTester,
  recordOf,
  takeSummary,
  vacancies,
} from '#src/domain/engine/project/allot.js';
import { afterEarlyTester } from '#src/domain/engine/task/early-tester.js';
import { nextStep } from '#src/domain/engine/task/step.js';
import { open, running, working } from '#support/projects.js';
import { CLAIM, newTask, NOW, OPEN_GATES, ran, through, toReview } from '#support/tasks.js';

const earlyTester = { step: 2, base: 'base', slot: 1, provider: 'script' };
const claimed = (claim) => through(newTask('a'), [{ ...CLAIM, earlyTester, ...claim }]);
const tested = (task) =>
  afterEarlyTester(task, ran(task, 'tester', { type: 'tested', tests: '{}' }), NOW);
const checked = (task, needsAcceptance) =>
  through(task, toReview('c', 'base', { ...OPEN_GATES, needsAcceptance }).slice(1));

describe('an early tester', () => {
  it('has a step number of its own, except on another host', () => {
    assert.equal(claimed().step, 3);
    const away = claimed({ stay: { host: 'far' } });
    assert.deepEqual([away.step, away.earlyTester], [2, undefined]);
  });

  it('has its tests run only where a tester would have been called', () => {
    assert.equal(nextStep(checked(tested(claimed()), true)), 'accept');
    assert.equal(nextStep(tested(checked(claimed(), true))), 'accept');
    const exempt = checked(tested(claimed()));
    assert.deepEqual([nextStep(exempt), exempt.acceptance], ['review', undefined]);
  });

  for (const [command, next] of [
    [{ type: 'tell', text: 'Round up', by: 'me' }, 'tester'],
    [{ type: 'edit', changes: { description: 'Other' }, by: 'me' }, 'tester'],
    [{ type: 'edit', changes: { priority: 0 }, by: 'me' }, 'accept'],
  ])
    it(`is followed by the step ${next} after ${JSON.stringify(command)}`, () =>
      assert.equal(nextStep(checked(through(tested(claimed()), [command]), true)), next));

  it("leaves the doer its whole allowance of the task's budget, and a run for the review", () => {
    const both = { doer: { allowance: { usd: 5 } }, tester: { allowance: { usd: 5 } } };
    const share = (budget) => sharedWithTester(both, claimed(), budget);
    assert.deepEqual(share({ taskUsd: 10 }), both);
    for (const budget of [{ taskUsd: 9 }, { taskRuns: 2 }]) assert.equal(share(budget), undefined);
    const { doer, tester } = share({ taskTokens: 5e6, taskRuns: 3 });
    assert.equal(doer.allowance.tokens + tester.allowance.tokens, 5e6);
  });
});

describe('the slot and reservation of an early tester', () => {
  const budget = (projectUsd) => ({ projectUsd, runUsd: 1 });
  const asking = (rest) => open('a', { next: 'doer', tester: { step: 2 } }, { slot: 1, ...rest });
  const given = (limits, ...others) =>
    allot(running([asking(), ...others], {}, limits)).map(({ slot, tester }) => [
      slot,
      tester?.slot,
    ]);

  it('are only what is spare once all others have theirs, and the review its budget', () => {
    assert.deepEqual(given({ maxAgents: 2, budget: budget(3) }), [[1, 2]]);
    assert.deepEqual(given({ maxAgents: 2, budget: budget(2) }), [[1, undefined]]);
    assert.deepEqual(given({ maxAgents: 1 }), [[1, undefined]]);
    assert.deepEqual(given({ maxAgents: 2 }, open('b')).flat(), [1, undefined, 2, undefined]);
  });

  it('go to no more testers than there are spare slots, and to none twice', () => {
    const second = open('b', { next: 'doer', tester: { step: 2 } }, { slot: 2 });
    assert.deepEqual(given({ maxAgents: 3 }, second).flat(), [1, 3, 2, undefined]);
    const [again] = allot(running([asking({ tester: { slot: 2 } })], {}, { maxAgents: 3 }));
    assert.deepEqual([again.slot, again.tester], [1, undefined]);
  });

  it('keep the project unsettled, and spare its task a second tester', () => {
    const waits = open('a', { next: 'tester', tester: { step: 2 } }, { tester: { slot: 2 } });
    const state = running([waits], {}, { maxAgents: 3 });
    assert.deepEqual([allot(state), vacancies(state), recordOf(state).settled], [[], 2, false]);
  });

  it('count until the task reports its end, which no late summary undoes', () => {
    const task = asking({ granted: 1, tester: { slot: 2, funds: { allowance: { usd: 1 } } } });
    const state = running([task, open('b')], {}, { maxAgents: 2 });
    const { summary } = task;
    takeSummary(state, summary);
    assert.deepEqual([allot(state), vacancies(state)], [[], 0]);
    takeSummary(state, { ...summary, tester: undefined });
    takeSummary(state, summary);
    assert.deepEqual([allot(state)[0].slot, task.summary.tester], [2, undefined]);
  });

  it('are taken back if its doer would have to wait for them', () => {
    const task = asking({ tester: { slot: 2, funds: { allowance: { usd: 1 } } } });
    const starves = (usd) => isStarvedByTester(running([task], {}, { budget: budget(usd) }), task);
    assert.deepEqual([starves(1.5), starves(2)], [true, false]);
  });

  it('are left alone if taking them back would not let the doer start', () => {
    const tester = { slot: 2, funds: { allowance: { usd: 1 } } };
    const starves = (task, ...others) =>
      isStarvedByTester(running([task, ...others], {}, { budget: budget(1.5) }), task);
    assert.equal(starves(asking({ tester, granted: 1 })), false);
    assert.equal(starves(open('a', { next: 'check' }, { slot: 1, tester })), false);
    const other = working('b', 'doer', { funds: { allowance: { usd: 1 } } });
    assert.equal(starves(asking({ tester }), other), false);
  });
});
