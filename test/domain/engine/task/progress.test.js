import assert from 'node:assert/strict';
import { CLAIM, doer, newTask, reviewer, through, toReview, within } from '#support/tasks.js';

const PATIENT = within({ maxReviewCycles: 20, maxCoderIterations: 20 });

const round = ([diff, ...open]) => [
  CLAIM,
  doer('submitted', {}, { checkpoint: '{}', conversation: 'first' }),
  { type: 'committed', commit: 'c', baseCommit: 'base', diff },
  toReview('c').at(-1),
  reviewer('rejected', { findings: { open } }),
];

/** Each round is the hash of its change, and the findings that its review leaves open. */
const after = (rounds, now = PATIENT) => through(newTask('a'), rounds.flatMap(round), now);

describe('work that is sent back', () => {
  it('has stalled if it is a change that was sent back before, or mends no finding', () => {
    for (const [rounds, stalls] of [
      [[['a'], ['b'], ['a']], 1],
      [
        [
          ['a', 1],
          ['b', 1, 2],
        ],
        1,
      ],
      [
        [
          ['a', 1, 2],
          ['b', 2],
        ],
        undefined,
      ],
      [[['a'], ['a'], ['b']], undefined],
      [[[undefined], [undefined]], undefined],
    ])
      assert.equal(after(rounds).stalls, stalls, JSON.stringify(rounds));
  });

  it('gets a fresh conversation after two such rounds, and is blocked after four', () => {
    const states = [2, 3, 4, 5].map((count) => {
      const { phase, conversation, escalations } = after(Array(count).fill(['a']));
      return [phase.cause ?? phase.name, conversation, escalations];
    });
    assert.deepEqual(states, [
      ['rejected', 'first', undefined],
      ['rejected', undefined, 1],
      ['rejected', 'first', 1],
      ['exhausted', 'first', 1],
    ]);
    assert.equal(after([['a'], ['a'], ['a'], ['b'], ['b'], ['b']]).escalations, 2);
  });

  it('keeps the block of a limit that it reaches in the same round', () => {
    const { phase } = after(
      Array(5).fill(['a']),
      within({ ...PATIENT.limits, maxReviewCycles: 5 }),
    );
    assert.match(phase.reason, /max_review_cycles/);
  });
});

describe('a question in prose', () => {
  it('reaches the person after one reminder', () => {
    const asks = doer('silent', { question: 'Up or down?' });
    assert.equal(through(newTask('a'), [CLAIM, asks]).phase.nudge, 'reminder');
    const { name, questions, cause } = through(newTask('a'), [CLAIM, asks, asks]).phase;
    assert.deepEqual([name, questions, cause], ['blocked', ['Up or down?'], 'asked']);
  });
});
