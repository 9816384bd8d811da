import assert from 'node:assert/strict';
import { answer, approval, CLAIM, doer, newTask, NOW, PAIR } from '#support/tasks.js';
import { through, toApproved, toReview } from '#support/tasks.js';

const PUSHED = answer('pushed', { number: 7, url: 'url' });
const OPENED = [...toApproved('c'), PUSHED];
const TAKEN = [CLAIM, { type: 'take-over', by: 'tester' }];
const SPEC_HOLD = { type: 'hold-for-spec', spec: { hash: 'hash', text: 'text' } };
const FOR_PULL = { delivery: { branch: 'liza/t' } };
const quorum = (policy) => ({ ...policy, quorum: 2 });
const TWO_REVIEWS = { pair: { ...PAIR, policy: { standard: quorum(PAIR.policy.standard) } } };
const command = (type, more) => ({ type, reason: 'why', ...more });

// Programs read these names with `liza get TASK.history`, and the reactions count them.
const WAYS = [
  ['handoff_initiated', [CLAIM, doer('handoff', { note: 'Next' })]],
  ['handoff_initiated', [CLAIM, doer('overflowed')]],
  ['handoff_requested', [CLAIM, doer('crowded')]],
  ['reminded', [CLAIM, doer('silent')]],
  ['run_killed', [CLAIM, doer('killed')]],
  ['conversation_lost', [CLAIM, doer('forgotten')]],
  ['run_spent', [CLAIM, doer('spent')]],
  ['run_refused', [CLAIM, doer('unavailable')]],
  ['damage_found', [CLAIM, doer('stopped', {}, { damage: 'A branch moved' })]],
  ['host_lost', [CLAIM, { type: 'host-lost', host: 'far' }]],
  ['submission_refused', [...toReview('c').slice(0, 2), command('refused')]],
  ['review_verdict_approved', [...toReview('c'), approval('c')], TWO_REVIEWS],
  ['spec_restored', [CLAIM, SPEC_HOLD, command('restore-spec')]],
  ['dependencies_rewritten', [command('drop-dependencies', { ids: ['a'] })]],
  ['recovered', [CLAIM, command('recover')]],
  ['new_attempt', [CLAIM, command('recover', { fresh: true })]],
  ['doer_claim_released', [CLAIM, command('release')]],
  ['review_claim_released', [...toReview('c'), command('release')]],
  ['abandoned', [command('cancel')]],
  ['superseded', [command('supersede', { by: [] })]],
  ['handed_back', [...TAKEN, command('end-takeover', { then: 'hand-back' })]],
  ['submitted_by_person', [...TAKEN, command('end-takeover', { then: 'submit' })]],
  ['pull_request_updated', [...OPENED, PUSHED], FOR_PULL],
  ['branch_moved', [...OPENED, answer('branch-moved')], FOR_PULL],
  ['ci_failed', [...OPENED, answer('setback', { kind: 'ci_failed', handled: [] })], FOR_PULL],
  ['merged', [...OPENED, answer('pull-merged', { mergeCommit: 'm' })], FOR_PULL],
  ['abandoned', [...OPENED, answer('pull-closed', { url: 'url' })], FOR_PULL],
];

describe("a task's history", () => {
  it('gains a dated entry of a lasting name for each thing that happens', () => {
    for (const [name, steps, fields] of WAYS) {
      const before = through(newTask('t', fields), steps.slice(0, -1));
      const gained = through(before, steps.slice(-1)).history.slice(before.history.length);
      assert.equal(gained.find(({ event }) => event === name)?.time, NOW.time, name);
    }
  });

  it('names the doer of the last run as the one who submitted', () => {
    const runs = [
      doer('killed'),
      doer('killed'),
      doer('submitted', {}, { checkpoint: '{}', agent: 'last' }),
    ];
    const { history } = through(newTask('t'), [CLAIM, ...runs, toReview('c')[2]]);
    assert.equal(history.find(({ event }) => event === 'submitted_for_review').agent, 'last');
  });
});
