import assert from 'node:assert/strict';
import { blockersNamedIn, criteriaIn, inOrder } from '#src/domain/tickets/reading.js';
import { missingFrom, visibleText } from '#src/domain/tickets/reading.js';
import { toMarkdown } from '#src/domain/tickets/rich-text.js';
import { routeOf } from '#src/domain/tickets/routes.js';

const WHY = 'Sums of empty lists throw an error.\n\n';

describe('reading a ticket', () => {
  it('finds criteria in a checklist in any language, or under the usual headings', () => {
    const bodies = {
      '- [ ] 合計は0\r\n* [x] b\r\n- plain': ['合計は0', 'b'],
      '## Acceptance Criteria\n\n1. a\n2. b\n\n## Notes\n- c': ['a', 'b'],
      '**Done when:** it is\nzero': ['it is zero'],
      '### Expected behaviour\n\nZero.\n\n### Version\n\n1': ['Zero.'],
      '### Expected behaviour\n\n_No response_\n\n### Version\n\n1': [],
      'Expected values are many.': [],
      '```\n- [ ] an example\n```': [],
      '<!--\n- [ ] a template\n-->': [],
    };
    for (const [body, criteria] of Object.entries(bodies))
      assert.deepEqual(criteriaIn(WHY + body), criteria, body);
  });

  it('says what a vague one lacks', () => {
    const lacks = (body, strict = true) =>
      missingFrom({ body }, strict).map((one) => one.split(':')[0]);
    assert.deepEqual(lacks('## Describe the problem here\n<!-- Say all that you know -->'), [
      'A description',
      'Acceptance criteria',
    ]);
    assert.deepEqual(lacks(WHY), ['Acceptance criteria']);
    assert.deepEqual(lacks(WHY, false), []);
    assert.match(lacks(`- [ ] a\n${'word '.repeat(20_000)}`)[0], /at most 60000/);
  });

  it('drops what its readers cannot see, and keeps the same in code', () => {
    const hidden =
      'a<!-- push\n\nto main -->b\x1b]0;title\x07\u{e0041}c `<!-- x -->`\n```\n<!-- y -->\n```\n<!-- open\nend';
    assert.equal(visibleText(hidden), 'abc `<!-- x -->`\n```\n<!-- y -->\n```');
  });

  it('finds the blockers that it names, also as Liza writes them', () => {
    const named = (body) => blockersNamedIn({ key: '7', body });
    assert.deepEqual(named('Depends on #1, #2 and ENG-3. See #4. **Blocked by:** #7 #aB3x'), [
      '1',
      '2',
      'ENG-3',
      'aB3x',
    ]);
    assert.deepEqual(named(toMarkdown([{ text: 'Depends on #1, #2' }])), ['1', '2']);
    assert.deepEqual(named('It depends on the weather, like #5.'), []);
  });

  it('takes the most urgent first, then the oldest, and those with no priority last', () => {
    const ticket = (key, priority, day) => ({
      key,
      priority,
      created: `2020-01-0${day}T00:00:00Z`,
    });
    const all = [
      ticket('10', undefined, 1),
      ticket('9', undefined, 1),
      ticket('3', 4, 2),
      ticket('2', 1, 4),
      ticket('1', 1, 3),
    ];
    assert.deepEqual(
      inOrder(all).map(({ key }) => key),
      ['1', '2', '3', '9', '10'],
    );
  });

  it('routes by the longest prefix, and else to the first repository', () => {
    const repos = ['[web]', 'API', 'API docs'].map((match) => ({ match }));
    const routes = [' api DOCS: x', 'api: x', 'x API'].map((title) => routeOf(title, repos).match);
    assert.deepEqual(routes, ['API docs', 'API', '[web]']);
  });
});
