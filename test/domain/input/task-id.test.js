import assert from 'node:assert/strict';
import fc from 'fast-check';
import { taskIdFrom, taskIdProblem } from '#src/domain/input/task-id.js';

describe('taskIdProblem', () => {
  it('accepts ids that can name a branch and a folder', () => {
    for (const id of ['a', '7', 'ENG-12', 'v1.2_fix', 'a.locked', 'x'.repeat(100)]) {
      assert.equal(taskIdProblem(id), undefined);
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
      const [, offered] = /such as (\S+)\.$/.exec(taskIdProblem(id));
      assert.equal(taskIdProblem(offered), undefined);
    }
  });
});

describe('taskIdFrom', () => {
  it('makes a short slug of whole words', () => {
    assert.equal(taskIdFrom('Add a --verbose flag'), 'add-a-verbose-flag');
    assert.equal(taskIdFrom("Don't drop the Größe of a café"), 'dont-drop-the-grosse-of');
    assert.equal(taskIdFrom('parser '.repeat(20)), 'parser-parser-parser');
  });

  it('tells texts in other scripts apart', () => {
    assert.match(taskIdFrom('添加日志'), /^task-[0-9a-f]{6}$/);
    assert.match(taskIdFrom('修复 API'), /^api-[0-9a-f]{6}$/);
    assert.notEqual(taskIdFrom('修复 API'), taskIdFrom('删除 API'));
  });

  it('gives a valid id for any text', () => {
    const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ size: 'large' }));
    fc.assert(
      fc.property(texts, (text) => taskIdProblem(taskIdFrom(text)) === undefined),
      { seed: 5, numRuns: 500 },
    );
  });
});
