import assert from 'node:assert/strict';
import { parseTaskList } from '#src/domain/input/task-list.js';
import { refusalOf } from '#support/refusal.js';

describe('limits', () => {
  const parse = (fields) =>
    parseTaskList(JSON.stringify([{ id: 'a', desc: 'Do', done: 'Done', ...fields }]), 'tasks');
  const refusal = (fields) => refusalOf(() => parse(fields), 'validation');

  it("bound what travels in each of a task's payloads", () => {
    const others = (length) => Array.from({ length }, (_, at) => `t${at}`);
    assert.equal(parse({ depends: others(2000) })[0].dependsOn.length, 2000);
    assert.match(refusal({ depends: others(2001) }), /names 2001 tasks, and the limit is 2000/);
    assert.equal(parse({ spec: 'a'.repeat(4096) })[0].specRef.length, 4096);
    assert.match(refusal({ spec_ref: 'a'.repeat(4097) }), /spec_ref is over 4096 characters/);
  });

  it('end the reading of a file where it nests too deeply', () => {
    for (const level of ['[', '{a: ', '- ']) {
      const read = () => parseTaskList(`# Tasks\n${level.repeat(4_000_000)}`, 'tasks');
      assert.equal(
        refusalOf(read, 'validation'),
        'tasks:2: this is nested too deeply, or has too many values. Flatten or split it.',
      );
    }
  });
});
