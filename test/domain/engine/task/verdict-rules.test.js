import assert from 'node:assert/strict';
import { readVerdict, verdictText } from '#src/domain/engine/task/verdict-rules.js';

const CALLER = { criteria: 12, findings: [3, 12] };
const rejection = (fields, caller = CALLER) => readVerdict(fields, 'REJECTED', caller);

describe('the findings of a verdict', () => {
  it('take a place as compilers write it, and a text of several lines', () => {
    for (const place of ['a b.js:12:', 'a b.js:12', 'a b.js:12-14:', 'a b.js:12:30: ']) {
      assert.deepEqual(rejection({ findings: [`${place} Off by one\nat 0`] }).findings, [
        { file: 'a b.js', line: 12, text: 'Off by one\nat 0' },
      ]);
    }
    for (const text of ['a.js: Off by one', 'a.js:12', 'First\na.js:12: Off by one'])
      assert.throws(() => rejection({ minor: [text] }), /--minor .* "FILE:LINE: what is wrong"/);
  });

  it('give each failing command to a finding at its place that has none', () => {
    const findings = ['b.js:1: Zero', 'a.js:2: Null', 'a.js:1: Slow', 'a.js:1: Wrong'];
    const fails = ['a.js:1: make slow', 'a.js:1: make wrong'];
    assert.deepEqual(
      rejection({ findings, fails }).findings.map(({ command }) => command),
      [undefined, undefined, 'make slow', 'make wrong'],
    );
    assert.throws(() => rejection({ findings, fails: ['a.js:3: make'] }), /--fails names "a.js:3"/);
    assert.throws(() => rejection({ findings, fails: ['make'] }), /--fails "make" .* a command/);
  });

  it('stay open by their id, however it is written', () => {
    for (const id of ['F12: ', 'f12.', '12 = ', 'F12)  ']) {
      assert.deepEqual(rejection({ open: [`${id}It still\nfails`] }).stillOpen, [
        { finding: 12, evidence: 'It still\nfails' },
      ]);
    }
    for (const text of ['F4: It fails', 'F3:', 'See F3: It fails'])
      assert.throws(() => rejection({ open: [text] }), /--open .* These are open: F3, F12\./);
    assert.throws(() => rejection({ open: ['F1: It fails'] }, {}), /None is open/);
  });

  it('bar an approval while one is open, and justify no rejection if all are minor', () => {
    const minor = ['a.js:1: A better name'];
    const approval = (fields) => readVerdict(fields, 'APPROVED', { findings: [3] });
    assert.throws(() => approval({ open: ['F3: It fails'] }), /F3 is still open/);
    assert.throws(() => rejection({ minor }), /Minor findings stop nothing/);
    assert.equal(
      verdictText(approval({ minor })),
      'Minor, and no ground for a rejection: a.js:1: A better name',
    );
  });
});
