import assert from 'node:assert/strict';
import { rivalOf } from '#src/domain/scheduling/rivals.js';
import { newTask } from '#support/tasks.js';

const CONTESTED = ['src/routes.ts', 'src/index.ts'];
const task = newTask('a', { description: 'Add a page to routes.ts and about.ts' });
const rivalAmong = (...others) => rivalOf(task, [task, ...others], CONTESTED);

describe("a task's rival", () => {
  it('names a file that it names too, and in which others have conflicted', () => {
    for (const fields of [{ description: 'Mend src/routes.ts' }, { scope: 'src/routes.ts' }])
      assert.deepEqual(rivalAmong(newTask('b', fields)), { id: 'b', file: 'src/routes.ts' });
  });

  it('is none that shares only a folder, a peaceful file or the end of a name', () => {
    const others = [
      { scope: 'src/' },
      { description: 'Mend about.ts' },
      { description: 'Mend index.ts' },
      { description: 'Mend outes.ts' },
    ];
    assert.equal(rivalAmong(...others.map((fields) => newTask('b', fields))), undefined);
  });

  it('is none that could hold it for good', () => {
    for (const waits of [{ fork: {} }, { delivery: {} }])
      assert.equal(rivalAmong({ ...task, id: 'b', ...waits }), undefined);
  });
});
