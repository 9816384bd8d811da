import assert from 'node:assert/strict';
import { fixtureLosses, scriptLosses, withoutComments } from '#src/domain/proof/text-changes.js';

describe('a fixture', () => {
  it('may grow and be laid out anew', () => {
    assert.deepEqual(
      fixtureLosses('[\n  "a  b",\n\n  "c"\n]', '[\n"new",\n"a b",\n"c",\n"d"\n]'),
      [],
    );
    assert.deepEqual(fixtureLosses('[1,  2]', '[\n1,\n2\n]'), []);
  });

  it('loses a line that goes, changes its place or is there once less', () => {
    for (const [after, line] of [
      ['a\nb', 3],
      ['a\na\nb', 3],
      ['a\nc\na', 2],
    ])
      assert.deepEqual(fixtureLosses('a\nb\na', after), [
        `1 line of this fixture or snapshot changed or went: ${line}.`,
      ]);
  });
});

describe('a test in a language that Liza cannot read', () => {
  const TEST = 'require "a"\n# A note\ncheck 1\ncheck 1\n}\n';
  const losses = (now, ...others) => scriptLosses(TEST, now, [now, ...others]);

  it('may lose imports, comments and brackets, be laid out anew, or move to another file', () => {
    assert.deepEqual(losses('check 1\ncheck 1'), []);
    assert.deepEqual(losses(TEST.replaceAll(' 1', '\n1')), []);
    assert.deepEqual(losses('check 1', 'check 1'), []);
  });

  it('may not have a line commented out, though its twin stays', () => {
    assert.deepEqual(losses('check 1\n# check 1'), ['1 line of this test changed or went: 4.']);
  });

  it('may gain a skip only if it is new', () => {
    assert.deepEqual(losses(`exit 0\n${TEST}`), [
      'It gains a skip or an early success, among lines 1.',
    ]);
    assert.deepEqual(scriptLosses('', 'exit 0', ['exit 0']), []);
    assert.deepEqual(scriptLosses('exit 0', 'a\nexit 0', ['a\nexit 0']), []);
  });
});

describe('a file of settings', () => {
  it('is the same without its comment lines, but not without its first line or indentation', () => {
    assert.equal(
      withoutComments('\uFEFF#!/bin/sh\r\n  # a\r\n// b\r\n\r\n  run # c\r\n'),
      '#!/bin/sh\n  run # c',
    );
  });
});
