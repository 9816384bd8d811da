import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readTaskFile } from '#src/domain/task-lists/task-file.js';
import { refusalOf } from '#support/refusal.js';

const read = (text, file = 'TODO.md') =>
  readTaskFile(text, file).drafts.map(({ id, description, doneWhen }) => [
    id,
    description,
    doneWhen,
  ]);
const refusal = (text) => refusalOf(() => read(text), 'validation');

describe('a Markdown checklist', () => {
  it('reads the same with no-break spaces', () => {
    const text = '- [ ] Mend npm run lint\n  - [ ] It exits with 0\n';
    assert.deepEqual(read(text.replaceAll(' ', '\u00A0')), read(text));
  });

  it('gives a task for each open box, with the boxes under it as its criteria', () => {
    const text = `# To do

Some words.

- [x] Add sum
  - [ ] Forgotten
* [ ] Add sum
  As in #12:
  - whole numbers
\t- [ ] sum(1, 2) is 3
  - [X] It is exported

<!--
- [ ] Not yet
-->
1. [] Add a long
line
## Notes
- [a link](https://example.com)
\`\`\`
- [ ] An example
\`\`\`
`;
    assert.deepEqual(read(text), [
      ['forgotten', 'Forgotten\n\nIt is listed under: Add sum', 'Forgotten'],
      ['add-sum-2', 'Add sum\nAs in #12:\n- whole numbers', '- sum(1, 2) is 3'],
      ['add-a-long', 'Add a long\nline', 'Add a long\nline'],
    ]);
  });

  it('is known by its boxes under any name, but not inside a YAML list', () => {
    assert.deepEqual(read('- [ ] Fix it', '/dev/stdin'), [['fix-it', 'Fix it', 'Fix it']]);
    assert.deepEqual(read('- id: a\n  desc: A\n  done: |\n    - [ ] B', 'tasks.yaml'), [
      ['a', 'A', '- [ ] B'],
    ]);
  });

  it('reads the same through colour codes', () =>
    assert.deepEqual(read('- [ ] A\n\x1b[32m  - [ ] B\x1b[0m'), [['a', 'A', '- B']]));

  it('reads the same with spaces at the ends of lines', () =>
    assert.deepEqual(read('- [ ] A \n  B \n  C'), read('- [ ] A\n  B\n  C')));

  it('keeps a wrapped criterion whole', () =>
    assert.deepEqual(read('- [ ] A\n  - [ ] B is\n    not C\n  D'), [
      ['a', 'A\nD', '- B is not C'],
    ]));

  it('takes boxes as word processors and notes apps write them', () => {
    const ids = read('- [ ] A\u2028B\n– [ ] C\n[ ] D\n[x] E').map(([id]) => id);
    assert.deepEqual(ids, ['a-b', 'c', 'd']);
  });

  it('keeps comments and other fences in a code block as code', () => {
    const code = '````md\n<!-- a\n```\n- [ ] B\n~~~\n````';
    const [first, second] = read(`- [ ] A\n${code.replace(/^/gm, '  ')}\n- [ ] C`);
    assert.deepEqual([first[1], second[1]], [`A\n${code}`, 'C']);
  });

  it('gives no two tasks the same id', () => {
    const ids = read('- [ ] Step\n- [ ] Step\n- [ ] Step 2').map(([id]) => id);
    assert.deepEqual(ids, ['step', 'step-2', 'step-2-2']);
  });

  it('drops no item in silence', () => {
    assert.match(refusal('- [ ] One\n- Two'), /^TODO.md:2: this item has no box/);
    assert.match(refusal('- [ ] One\n- [ ]'), /^TODO.md:2: this box has no text/);
    assert.match(refusal('- [x] One'), /no open task/);
    assert.match(refusal('- [ ] One\n```\n- [ ] Two'), /never ends/);
  });

  it('answers any text with tasks or a refusal', () => {
    const pieces = fc.constantFrom(
      '- [ ] ',
      '- [x] ',
      '- ',
      '\n',
      '  ',
      '\t',
      '```',
      '<!--',
      '-->',
      '#',
      'a',
      '漢',
      '\0',
    );
    const holds = (parts) => {
      try {
        assert.ok(read(parts.join('')).every(([id, description]) => id && description));
      } catch (error) {
        assert.equal(error.code, 'validation', error.stack);
      }
    };
    fc.assert(fc.property(fc.array(pieces, { maxLength: 20 }), holds), { seed: 1, numRuns: 500 });
  });
});
