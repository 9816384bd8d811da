import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parsers } from 'prettier/plugins/markdown';
import { fromAdf, toAdf } from '#src/domain/tickets/adf.js';
import { fromHtml, toHtml } from '#src/domain/tickets/html.js';
import { inertLine, toMarkdown } from '#src/domain/tickets/rich-text.js';

const PIECES = [
  ...'`` ` ` \\ * _ ~ | # ! @ - + = > < [ ] ( ) & : / . $ " a 1'.split(' '),
  ...['@me', '#1', '`x`', '`@me`', '<b>', '[a](b)', '&#64;', 'https://a.example', '/close', 'GH-1'],
  ...[' ', ' ', '    ', '\t', '\n', '\r\n', '\x1b[2J', '\x00', '\u202e', '```', '1.', '---'],
];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 8, size: 'max' });
const holds = (check) => fc.assert(fc.asyncProperty(hostile, check), { seed: 7, numRuns: 300 });
const ACTIVE = /(?<!\w)@\w|[#!]\d|\bGH-\d/;
const nodesOf = (node) => [node, ...(node.children ?? node.content ?? []).flatMap(nodesOf)];

describe('text as Markdown', () => {
  it('escapes markup, and puts mentions and references in code', () => {
    for (const [text, expected] of Object.entries({
      'Keep snake_case and `a < b`.': 'Keep snake_case and `a < b`.',
      '*a* <b> [c](d)': '\\*a\\* \\<b\\> \\[c\\](d)',
      'Ask @me, closes #1': 'Ask `@me,` closes `#1`',
      '`@a`@b': '`` `@a`@b ``',
      '/close\r\n  # a\n1. b': '\\/close\n\\# a\n1\\. b',
      '\x1b[31mred\x1b]0;title\x07': 'red',
    }))
      assert.equal(toMarkdown([{ text }]), expected);
    assert.equal(
      toMarkdown([{ table: [['a|b', '`\\|`']] }]),
      '| a\\|b | `\\\u2060\\|` |\n| --- | --- |',
    );
    assert.equal(toMarkdown([{ code: '```\na' }]), '````\n```\na\n````');
    assert.equal(
      toMarkdown([{ link: 'a]', url: 'https://a.example/> b' }]),
      '[a\\]](<https://a.example/%3E%20b>)',
    );
  });

  it('gives a parser no structure but that of the blocks, and nothing active outside code', () =>
    holds(async (text) => {
      const markdown = toMarkdown([
        ...[{ heading: text }, { text }, { list: [`${text} a`] }, { code: text }],
        {
          table: [
            ['a', 'b'],
            [text, 'last'],
          ],
        },
      ]);
      const nodes = nodesOf(await parsers.markdown.parse(markdown, {}));
      const structure = nodes
        .map(({ type }) => type)
        .filter((type) => !/^(text|paragraph|inlineCode)$/.test(type));
      const row = 'tableRow tableCell tableCell';
      assert.equal(
        structure.join(' '),
        `root heading list listItem code table ${row} ${row}`,
        markdown,
      );
      for (const { type, value } of nodes)
        if (type === 'text') assert.doesNotMatch(value, ACTIVE, markdown);
      assert.doesNotMatch(markdown, /[^\P{Cc}\n\t]|\u202e/u);
    }));
});

describe('an inert line', () => {
  it('looks the same, and mentions and closes nothing', () => {
    assert.equal(
      inertLine(' Fix #1\nfor @me, me@example.com, a/b/issues/2 '),
      'Fix #\u20601 for @\u2060me, me@example.com, a/b/\u2060issues/2',
    );
    return holds(async (text) => {
      const line = inertLine(text);
      assert.doesNotMatch(line, ACTIVE);
      assert.doesNotMatch(line, /\p{Cc}/u);
      assert.equal(inertLine(line), line);
    });
  });
});

const BLOCKS = [
  ...[{ heading: 'Why' }, { text: 'a < b\n& "c"' }, { list: ['One', 'Two'] }],
  ...[{ link: 'The change', url: 'https://a.example/?a=1&b=2' }, { checklist: ['Works'] }],
  { code: 'if (a)\n  b();' },
];
const READ_BACK =
  '### Why\n\na < b\n& "c"\n\n- One\n- Two\n\n[The change](https://a.example/?a=1&b=2)\n\n- [ ] Works\n\n```\nif (a)\n  b();\n```';

describe("Jira's documents", () => {
  it('read back as Markdown', () => {
    assert.equal(fromAdf(toAdf(BLOCKS)), READ_BACK);
    assert.equal(
      fromAdf(
        toAdf([
          {
            table: [
              ['a', 'b'],
              ['1', '2'],
            ],
          },
        ]),
      ),
      '| a | b |\n| 1 | 2 |',
    );
  });

  it('have no empty text, list or table, which Jira refuses, and break lines by a node', () => {
    const blocks = [
      { text: '\x1b[2J' },
      { list: [] },
      { checklist: [] },
      { table: [] },
      { text: 'a\nb' },
    ];
    assert.deepEqual(
      nodesOf(toAdf(blocks)).map(({ type }) => type),
      ['doc', 'paragraph', 'paragraph', 'text', 'hardBreak', 'text'],
    );
  });

  it('give the text of unknown nodes, and end at any depth', () => {
    const content = [
      { type: 'mention', attrs: { text: '@Me ' } },
      { type: 'inlineCard', attrs: { url: 'https://a.example' } },
    ];
    assert.equal(
      fromAdf({ type: 'panel', content: [{ type: 'paragraph', content }] }),
      '@Me https://a.example',
    );
    let deep = { type: 'text', text: 'a' };
    for (let depth = 0; depth < 50_000; depth += 1) deep = { type: 'panel', content: [deep] };
    assert.equal(fromAdf(deep), '');
  });
});

describe("Plane's HTML", () => {
  it('reads back as Markdown', () => assert.equal(fromHtml(toHtml(BLOCKS)), READ_BACK));

  it('gets no tag or attribute from the text', () =>
    holds(async (text) => {
      const html = toHtml([{ heading: text }, { code: text }, { link: text, url: text }]);
      assert.equal(
        html.replace(/(?<=>|href=")[^<>"]+/g, ''),
        '<h3></h3><pre><code></code></pre><p><a href=""></a></p>',
      );
    }));

  it('decodes entities once, and drops comments', () => {
    assert.equal(
      fromHtml('<P>&amp;lt; &#x41;&#66; &#9999999; &constructor;<!-- hidden --></P><!-- open'),
      '&lt; AB \uFFFD &constructor;',
    );
  });

  it('keeps accents, numbers, nesting and pictures, and drops scripts', () => {
    const html = `<p>caf&eacute; &mdash; x</p><ol><li><p>One</p><ul><li>In</li></ul></li><li>Two</li></ol>`;
    assert.equal(
      fromHtml(`${html}<img src="https://a.example/b.png" alt="Shot"><script>hidden</script>`),
      'café — x\n\n1. One\n   - In\n2. Two\n\n![Shot](https://a.example/b.png)',
    );
  });

  it('reads long runs of spaces and unclosed tags', () => {
    const text = `${'a'.repeat(1e6)}${' '.repeat(1e6)}b`;
    assert.ok(fromHtml(`${'<div>'.repeat(1e4)}${text}<${text}`) === text);
  });
});
