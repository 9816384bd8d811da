import assert from 'node:assert/strict';
import fc from 'fast-check';
import { assertTaskId, taskIdFrom } from '#dist/domain/input/task-id.js';
import { refusalOf } from '#support/refusal.js';

describe('assertTaskId', () => {
  it('accepts ids that can name a branch and a folder', () => {
    for (const id of ['a', '7', 'ENG-12', 'v1.2_fix', 'a.locked', 'x'.repeat(100)]) {
      assert.doesNotThrow(() => assertTaskId(id));
    }
  });

  it('refuses the others, and offers one that works', () => {
    const unsafe = [
      '',
      '-a',
      '.a',
      '_a',
      'a/b',
      'a b',
      'a..b',
      'a.',
      'a.lock',
      'a.LOCK',
      'é',
      'a\n',
    ];
    for (const id of [...unsafe, 'x'.repeat(101)]) {
      const message = refusalOf(() => assertTaskId(id), 'validation');
      assertTaskId(/^Task id .* such as (\S+)\.$/.exec(message)[1]);
    }
  });
});

describe('taskIdFrom', () => {
  it('makes a short slug of whole words', () => {
    assert.equal(taskIdFrom('Add a --verbose flag'), 'add-a-verbose-flag');
    assert.equal(taskIdFrom("Don't drop the Größe of a café"), 'dont-drop-the-grosse-of-a-cafe');
    assert.equal(taskIdFrom('parser '.repeat(20)), 'parser-parser-parser-parser-parser');
  });

  it('tells texts in other scripts apart', () => {
    assert.match(taskIdFrom('添加日志'), /^task-[0-9a-f]{6}$/);
    assert.match(taskIdFrom('修复 API'), /^api-[0-9a-f]{6}$/);
    assert.notEqual(taskIdFrom('修复 API'), taskIdFrom('删除 API'));
  });

  it('gives a valid id for any text', () => {
    const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ size: 'large' }));
    fc.assert(
      fc.property(texts, (text) => assertTaskId(taskIdFrom(text))),
      { seed: 5, numRuns: 500 },
    );
  });
});
