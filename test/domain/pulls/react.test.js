import assert from 'node:assert/strict';
import { parseConfig } from '#src/domain/input/config/config.js';
import { react } from '#src/domain/pulls/react.js';

const HOUR = 3_600_000;
const check = (state) => ({ id: state, name: state, state });
const review = (id, verdict, more) => ({ id, author: ['reviewer'], verdict, body: '', ...more });

/** What is done, or why not, for a green pull request with these differences. */
function outcome({ own, pull, ...seen } = {}, written = {}) {
  const { pr, reactions } = parseConfig(JSON.stringify(written), 'config.yaml');
  const response = react(
    {
      ...{
        task: 'a',
        checks: [check('passed')],
        reviews: [],
        conflicts: [],
        headAgeMs: 0,
        now: 2 * HOUR,
      },
      ...seen,
      own: { commit: 'abcdef', handled: [], setbacks: {}, ...own },
      pull: { head: 'abc', base: 'main', url: 'url', ...pull },
    },
    pr,
    reactions,
  );
  if (response.act !== 'wait') return response.kind ?? response.act;
  const { reason, isResting, needsPerson } = response.wait;
  return `${needsPerson ? 'person' : isResting ? 'rest' : 'stay'}: ${reason}`;
}

describe('an open pull request', () => {
  const red = { checks: [check('failed')] };
  const auto = { pr: { auto_merge: true } };

  it('goes back for red CI once all of it has reported, or has taken too long', () => {
    const checks = [check('failed'), check('pending')];
    assert.match(outcome({ checks }), /^stay: its CI is running/);
    assert.equal(outcome({ checks, headAgeMs: HOUR }), 'ci_failed');
    assert.equal(outcome(red), 'ci_failed');
    assert.match(
      outcome({ checks: [check('pending')], headAgeMs: HOUR }),
      /^person: .*checks_timeout/,
    );
  });

  it('calls a person when its reaction says so, or is used up', () => {
    const tried = (count) => ({
      setbacks: { ci_failed: { count, since: new Date(0).toISOString() } },
    });
    const reacting = (ci_failed) => ({ reactions: { ci_failed } });
    assert.equal(outcome({ ...red, own: tried(2) }), 'ci_failed');
    assert.match(outcome({ ...red, own: tried(3) }), /^person: .*3 rounds/);
    assert.match(outcome({ ...red, own: { handled: ['ci abc'] } }), /^person: .*changed nothing/);
    assert.match(
      outcome({ ...red, own: tried(1) }, reacting({ escalate_after: '1h' })),
      /^person: .*escalate_after/,
    );
    assert.equal(
      outcome({ ...red, own: tried(1) }, reacting({ escalate_after: '3h' })),
      'ci_failed',
    );
    assert.match(outcome(red, reacting({ action: 'notify' })), /^person: CI fails/);
    assert.equal(outcome(red, { ...auto, ...reacting({ action: 'skip' }) }), 'rest: its CI fails');
  });

  it("heeds each trusted reviewer's last verdict, once", () => {
    const asks = review('1', 'changes');
    assert.equal(outcome({ reviews: [asks, review('2', 'comment')] }), 'changes_requested');
    assert.match(outcome({ reviews: [asks, review('2', 'approved')] }), /^rest: it is approved/);
    assert.match(outcome({ reviews: [asks], own: { handled: ['review 1'] } }, auto), /look again/);
    const outsider = { reviews: [{ ...asks, isOutsider: true }] };
    assert.equal(outcome(outsider), 'rest: it waits for review');
    assert.equal(outcome(outsider, { pr: { trusted_authors: '@Reviewer' } }), 'changes_requested');
    assert.equal(
      outcome({ reviews: [asks] }, { pr: { trusted_authors: 'other' } }),
      'rest: it waits for review',
    );
  });

  it('is given up on only when the time since its first setback has passed', () => {
    const since = new Date(HOUR).toISOString();
    const own = { setbacks: { ci_failed: { count: 1, since } } };
    const after = (escalate_after) =>
      outcome({ ...red, own }, { reactions: { ci_failed: { escalate_after } } });
    assert.equal(after('61m'), 'ci_failed');
    assert.match(after('60m'), /^person: CI fails \(failed\)/);
  });

  it("lets no reviewer's approval stand in for another's request", () => {
    const reviews = [review('1', 'changes'), review('2', 'approved', { author: ['other'] })];
    assert.equal(outcome({ reviews }, auto), 'changes_requested');
  });

  it("is merged only if asked for, at Liza's own commit, with nothing against it", () => {
    assert.equal(outcome({}, auto), 'merge');
    assert.equal(outcome(), 'rest: it waits for review');
    assert.match(outcome({ checks: [] }, auto), /^stay: .*about to start/);
    assert.equal(outcome({ checks: [], headAgeMs: HOUR }, auto), 'merge');
    assert.match(outcome({ pull: { head: 'fff' } }, auto), /a person must merge/);
    assert.match(outcome({ pull: { isDraft: true } }, auto), /draft/);
    assert.equal(outcome({ conflicts: ['a.js'] }, auto), 'merge_conflict');
    const skipping = { ...auto, reactions: { merge_conflict: { action: 'skip' } } };
    assert.equal(outcome({ conflicts: ['a.js'] }, skipping), 'rest: it conflicts with main');
    const reviewed = { pr: { auto_merge: true, reviewers: 'reviewer' } };
    assert.equal(outcome({}, reviewed), 'rest: it waits for review');
    assert.equal(outcome({ reviews: [review('1', 'approved')] }, reviewed), 'merge');
  });
});
