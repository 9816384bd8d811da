import assert from 'node:assert/strict';
import fc from 'fast-check';
import { IllegalTransition } from '#src/domain/engine/task/events.js';
import { nextStep } from '#src/domain/engine/task/step.js';
import { isTerminal } from '#src/domain/engine/task/task.js';
import { transition } from '#src/domain/engine/task/transition.js';
import { newTask, NOW, OPEN_GATES, PAIR, ran } from '#support/tasks.js';

const limits = { ...NOW.limits, maxCoderIterations: 4, maxReviewCycles: 3 };
const often = (weight, arbitrary) => ({ weight, arbitrary });
const kinds = (...types) =>
  fc.constantFrom(...types).map((type) => ({ type, reason: 'why', note: 'n', questions: [] }));

// `own` stands for the task's own commit, so that most events fit and some name another.
const commit = fc.oneof(often(6, fc.constant('own')), often(1, fc.constantFrom('c1', 'c2')));
const outcome = fc.oneof(
  often(5, fc.constant({ type: 'submitted' })),
  often(
    6,
    fc.record({ type: fc.constant('approved'), commit, accepted: fc.constantFrom([], [1], [1]) }),
  ),
  often(
    3,
    kinds(
      'rejected',
      'blocked',
      'handoff',
      'crowded',
      'silent',
      'failed',
      'stopped',
      'killed',
      'unavailable',
      'unusable',
      'forgotten',
    ),
  ),
);
const gates = fc.oneof(
  often(
    5,
    fc
      .record({
        itemCount: fc.nat(1),
        concerns: fc.constantFrom([], [], [{ kind: 'protected', detail: '' }]),
      })
      .map((some) => ({ ...OPEN_GATES, ...some })),
  ),
  often(
    1,
    fc.constantFrom(
      { outcome: 'shut', receipts: [], gates: ['checks'], report: 'red' },
      { outcome: 'stopped' },
    ),
  ),
);
const merge = fc.constantFrom(
  ...Array(3).fill({ outcome: 'merged', mergeCommit: 'm', onto: 'o' }),
  { outcome: 'conflict', files: ['a'] },
  { outcome: 'red', report: 'red' },
  { outcome: 'flaky', detail: '' },
  { outcome: 'withdrawn' },
);
const is = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const event = fc.oneof(
  often(20, is('claimed', { baseCommit: fc.constant('base') })),
  often(
    60,
    is('ran', {
      roleType: fc.constantFrom('doer', 'reviewer'),
      outcome,
      vendor: fc.constantFrom('x', 'y', 'z'),
      impact: fc.constantFrom('standard', 'standard', 'significant'),
      checkpoint: fc.constantFrom('{}', '{}', undefined),
    }),
  ),
  often(
    20,
    is('committed', { commit: fc.constantFrom('c1', 'c2'), baseCommit: fc.constant('base') }),
  ),
  often(20, is('checked', { commit, result: gates })),
  often(20, is('merge-answered', { commit, result: merge })),
  often(10, is('approve', { commit, by: fc.constant('person') })),
  often(5, is('unblock', { newIteration: fc.boolean() })),
  often(8, kinds('retired', 'passed')),
  often(3, kinds('refused', 'faulted', 'reject', 'release', 'halt', 'recover')),
  often(
    1,
    fc.constantFrom(
      { type: 'recover', fresh: true, reason: '' },
      { type: 'cancel', reason: '' },
      { type: 'supersede', by: [], reason: '' },
    ),
  ),
);

function resolve(task, drawn) {
  const named = (one) => (one?.commit === 'own' ? { ...one, commit: task.reviewCommit } : one);
  if (drawn.type !== 'ran') return named(drawn);
  const { roleType, outcome, vendor, impact, checkpoint } = drawn;
  return ran(task, roleType, named(outcome), { vendor, impact, checkpoint });
}

/** Applies the events that are legal, and gives each with the states before and after it. */
function play(events) {
  const policy = { ...PAIR.policy, significant: { quorum: 2, diversity: 'required' } };
  let task = newTask('t', { pair: { ...PAIR, policy } });
  const steps = [];
  for (const drawn of events) {
    const event = resolve(task, drawn);
    try {
      const after = transition(task, event, { ...NOW, limits });
      steps.push({ before: task, event, after });
      task = after;
    } catch (error) {
      if (!(error instanceof IllegalTransition)) throw error;
    }
  }
  return steps;
}

function forAllHistories(holds) {
  const histories = fc.array(event, { minLength: 100, maxLength: 250 });
  fc.assert(
    fc.property(histories, (events) => void holds(play(events))),
    { seed: 20300101, numRuns: 400 },
  );
}

/** What the events alone say has happened since the last commit was made. */
function evidenceAt(steps, end) {
  const start = steps.slice(0, end).findLastIndex(({ event }) => event.type === 'committed');
  const events = steps.slice(start, end).map(({ event }) => event);
  const { commit } = events[0];
  const passed = events.findIndex(
    (e) => e.type === 'checked' && e.commit === commit && e.result.outcome === 'open',
  );
  const reports = events.slice(Math.max(passed, 0)).flatMap((e) => e.report ?? []);
  const { itemCount, concerns } = events[passed]?.result ?? {};
  return {
    commit,
    events,
    concerns,
    isChecked: passed >= 0,
    isRejected:
      events.some((e) => e.type === 'reject') || reports.some((r) => r.outcome.type === 'rejected'),
    approvals: reports.filter(
      ({ roleType, outcome }) =>
        roleType === 'reviewer' &&
        outcome.type === 'approved' &&
        outcome.commit === commit &&
        outcome.accepted.length >= itemCount,
    ),
  };
}

describe('a task, under random events', () => {
  it('asks for a merge only of a commit that passed the gates and that other runs approved', () => {
    const seen = { merged: 0, quorum: 0, person: 0 };
    forAllHistories((steps) =>
      steps.forEach(({ before, after }, at) => {
        if (after.phase.name === 'merged' && before.phase.name !== 'merged') {
          assert.equal(nextStep(before), 'merge');
          assert.equal(steps[at].event.commit, before.phase.commit);
          seen.merged += 1;
        }
        if (nextStep(after) !== 'merge') return;
        const { commit, events, concerns, isChecked, isRejected, approvals } = evidenceAt(
          steps,
          at + 1,
        );
        assert.equal(after.phase.commit, commit);
        assert.ok(isChecked && !isRejected);

        const reports = steps.slice(0, at + 1).flatMap(({ event }) => event.report ?? []);
        const doerRuns = reports
          .filter(({ roleType }) => roleType === 'doer')
          .map(({ step }) => step);
        assert.ok(approvals.length > 0 && approvals.every(({ step }) => !doerRuns.includes(step)));
        if (reports.some(({ impact }) => impact === 'significant')) {
          assert.ok(new Set(approvals.map(({ vendor }) => vendor)).size > 1);
          seen.quorum += 1;
        }
        if (concerns.length || events.some(({ result }) => result?.outcome === 'flaky')) {
          assert.ok(events.some((e) => e.type === 'approve' && e.commit === commit));
          seen.person += 1;
        }
      }),
    );
    assert.ok(
      Object.values(seen).every((times) => times >= 20),
      JSON.stringify(seen),
    );
  });

  it('never leaves a final state, always has a way on, and stays within its limits', () =>
    forAllHistories((steps) => {
      for (const { before, after } of steps) {
        if (isTerminal(before)) assert.deepEqual(after.phase, before.phase);
        assert.ok(nextStep(after) || isTerminal(after) || after.phase.name === 'blocked');
        assert.ok(after.iteration - after.forgivenIterations <= limits.maxCoderIterations);
        assert.ok(after.reviewCycles <= limits.maxReviewCycles);
        assert.equal(after.step, before.step + 1);
      }
    }));
});
