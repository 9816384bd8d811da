import assert from 'node:assert/strict';
import fc from 'fast-check';
import { closingRequest } from '#src/domain/requests/agent-request.js';
import { judgeRequest } from '#src/domain/requests/mailbox-rules.js';
import { verdictText } from '#src/domain/engine/task/verdict-rules.js';
import { COMMIT, DOER, REVIEWER } from '#support/jobs.js';

const approve = { command: 'submit-verdict', verdict: 'APPROVED' };
const reject = { command: 'submit-verdict', verdict: 'REJECTED', reason: 'No test' };
const submit = { command: 'submit-for-review' };
const block = { command: 'mark-blocked', reason: 'No spec' };
const handoff = { command: 'handoff', summary: 'Half done', nextStep: 'Test it' };
const checkpoint = { command: 'write-checkpoint', intent: 'Add', validationPlan: 'Test' };
const output = { command: 'set-task-output', output: [{ desc: 'A' }] };
const ALL = [approve, reject, submit, block, handoff, checkpoint, output];

function play(caller, ...requests) {
  const journal = [];
  const rulings = requests.map((request) => {
    const ruling = judgeRequest({ task: 'sum', ...request }, caller, journal);
    if (ruling.outcome === 'accepted') journal.push({ request: ruling.request });
    return ruling;
  });
  return { journal, outcomes: rulings.map(({ outcome }) => outcome), last: rulings.at(-1) };
}

describe('mailbox rules', () => {
  it('allow each role its own commands, whatever the request claims', () => {
    const allowed = (caller, claim) =>
      ALL.filter((request) => play(caller, { ...request, ...claim }).last.outcome === 'accepted');
    assert.deepEqual(allowed(DOER, REVIEWER), [submit, block, handoff, checkpoint, output]);
    assert.deepEqual(allowed(REVIEWER, DOER), [approve, reject, block]);
    assert.equal(play(DOER, approve).last.code, 'permission_denied');
  });

  it('expand the reviewed commit, and keep only known fields', () => {
    for (const reviewCommit of [undefined, COMMIT, COMMIT.slice(0, 7), COMMIT.toUpperCase()]) {
      const { last } = play(REVIEWER, { ...approve, verdict: 'approved', reviewCommit, extra: 1 });
      assert.deepEqual(last.request, {
        ...approve,
        reviewCommit: COMMIT,
        met: [],
        unmet: [],
        findings: [],
        accepted: [],
      });
    }
  });

  const deep = JSON.parse(`${'{"a":'.repeat(40)}1${'}'.repeat(40)}`);
  const refusals = {
    "another task's id": [DOER, { ...submit, task: 'other' }, /for task sum, not "other"/],
    'another commit': [REVIEWER, { ...approve, reviewCommit: 'f'.repeat(40) }, RegExp(COMMIT)],
    'too short a hash': [REVIEWER, { ...approve, reviewCommit: '012345' }, /7 characters/],
    'an empty hash': [REVIEWER, { ...approve, reviewCommit: '' }, /does not name/],
    'a blank rejection': [REVIEWER, { ...reject, reason: ' \n' }, /--reason is missing/],
    'a vague verdict': [REVIEWER, { ...approve, verdict: 'NOT APPROVED' }, /APPROVED, REJECTED/],
    'an unknown impact': [REVIEWER, { ...approve, impact: 'huge' }, /standard, significant/],
    'a reason over 64 KB': [DOER, { ...block, reason: 'é'.repeat(32769) }, /65538 bytes.*64 KB/],
    'a NUL in text': [DOER, { ...block, reason: 'a\0' }, /not plain text/],
    'a branch to submit': [DOER, { ...submit, ref: 'main' }, /checkout as it stands/],
    'a name that only holds a hash': [DOER, { ...submit, ref: 'abcdef0~1' }, /as it stands/],
    'a verdict on no commit': [{ ...REVIEWER, reviewCommit: undefined }, approve, /no commit/],
    'an answer to no criterion': [REVIEWER, { ...approve, met: ['2: seen'] }, /from 1 to 1/],
    'an answer to criterion 0': [REVIEWER, { ...approve, met: ['0: seen'] }, /from 1 to 1/],
    'a hand-off past the last': [{ ...DOER, handoffsLeft: 0 }, handoff, /handoff\.max/],
    'a number for text': [DOER, { ...block, reason: 7 }, /not plain text/],
    'text for a list': [DOER, { ...block, questions: 'Why?' }, /not a list/],
    'output with a null entry': [DOER, { ...output, output: [{}, null] }, /array of objects/],
    'output that is no array': [DOER, { ...output, output: {} }, /JSON array of objects/],
    'output nested too deep': [DOER, { ...output, output: [deep] }, /32 levels/],
  };
  for (const [fault, [caller, request, message]] of Object.entries(refusals)) {
    it(`refuse ${fault}`, () => assert.match(play(caller, request).last.message, message));
  }

  it('take a reason of exactly 64 KB', () => {
    assert.equal(play(DOER, { ...block, reason: 'x'.repeat(65536) }).last.outcome, 'accepted');
  });

  it('take the same closing request again, and no other', () => {
    const { outcomes, last } = play(DOER, submit, { ...submit, ref: 'HEAD' }, block);
    assert.deepEqual(outcomes, ['accepted', 'repeated', 'refused']);
    assert.match(last.message, /already closed with submit-for-review/);
  });

  it('take no submission before the checkpoint, unless an earlier run wrote one', () => {
    const { outcomes } = play(
      { ...DOER, needsCheckpoint: true },
      output,
      submit,
      checkpoint,
      submit,
    );
    assert.deepEqual(outcomes, ['accepted', 'refused', 'accepted', 'accepted']);
  });

  it('take no submission after a hand-off or a fork', () => {
    const work = { desc: 'A', done: 'B' };
    for (const closing of [
      handoff,
      { command: 'fork', tasks: [work] },
      { command: 'delegate', ...work },
    ])
      assert.deepEqual(play(DOER, closing, submit).outcomes, ['accepted', 'refused']);
  });

  it('keep all that a checkpoint, a declaration, a block and a hand-off say', () => {
    const scopeExtensions = [{ file: 'a.js', justification: 'It calls it' }];
    for (const request of [
      { ...checkpoint, impact: 'architecture', tddNotRequired: 'A rename', scopeExtensions },
      { command: 'declare', subject: 'a.test.js', reason: 'The task asks' },
      { ...block, questions: ['Which?'] },
      { ...handoff, deadEnds: ['A cache'] },
    ])
      assert.deepEqual(play(DOER, request).last.request, request);
  });

  it('refuse what is no object', () => {
    for (const junk of [null, [], 'submit-for-review'])
      assert.match(judgeRequest(junk, DOER, []).message, /not a JSON object/);
  });

  it('let nothing but a rejection follow an approval, and no rejection follow a block', () => {
    for (const requests of [
      [approve, block],
      [block, reject],
    ])
      assert.deepEqual(play(REVIEWER, ...requests).outcomes, ['accepted', 'refused']);
  });

  it('let a rejection replace an approval, for good', () => {
    const { outcomes, journal } = play(REVIEWER, approve, reject, approve, reject);
    assert.deepEqual(outcomes, ['accepted', 'accepted', 'refused', 'repeated']);
    assert.equal(closingRequest(journal).verdict, 'REJECTED');
  });

  it('put each part of a rejection in words for the doer', () => {
    const parts = {
      findings: ['a.js:3-14 Off by one'],
      unmet: ['12) None'],
      met: ['1.Seen: twice'],
    };
    assert.equal(
      verdictText(play({ ...REVIEWER, criteria: 12 }, { ...reject, ...parts }).last.request),
      'No test\na.js:3: Off by one\nCriterion 12 is not met: None\nCriterion 1 is met: Seen: twice',
    );
  });

  it('bound the journal, and still let the run close', () => {
    const { outcomes } = play(DOER, ...Array(101).fill(checkpoint), submit);
    assert.deepEqual(outcomes.slice(-3), ['accepted', 'refused', 'accepted']);
  });

  it('never throw, and yield an approval only to a reviewer that never rejected', () => {
    const field = fc.constantFrom(...new Set(ALL.flatMap(Object.keys)), 'task', 'reviewCommit');
    const request = fc
      .tuple(fc.constantFrom(...ALL), fc.dictionary(field, fc.jsonValue(), { maxKeys: 1 }))
      .map(([valid, damage]) => (Object.keys(damage).length ? { ...valid, ...damage } : valid));
    const run = fc.property(fc.constantFrom(DOER, REVIEWER), fc.array(request), (caller, sent) => {
      const closing = closingRequest(play(caller, ...sent).journal);
      if (closing?.verdict !== 'APPROVED') return;
      assert.deepEqual([caller, closing.reviewCommit], [REVIEWER, COMMIT]);
      assert.ok(!sent.includes(reject));
    });
    fc.assert(run, { seed: 1, numRuns: 500 });
  });
});
