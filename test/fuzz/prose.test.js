import assert from 'node:assert/strict';
import fc from 'fast-check';
import { duration } from '#dist/domain/input/duration.js';
import { parseLessons, textOf as lessonsText } from '#dist/domain/memory/lessons-file.js';
import { criteriaOf } from '#dist/domain/review/criteria.js';
import { partOf, sectionOf, titlesIn } from '#dist/domain/spec-section.js';
import { readTaskFile } from '#dist/domain/task-lists/task-file.js';
import { fromAdf, toAdf } from '#dist/domain/tickets/adf.js';
import { fromHtml } from '#dist/domain/tickets/html.js';
import { blockersNamedIn, criteriaIn, visibleText } from '#dist/domain/tickets/reading.js';
import { damaged, holds, textOf } from '#support/fuzzing.js';

const MARKS = ['\n', '\n', '\n\n', '\n  ', ' ', '\n- ', '\n- [ ] ', '\n  - [ ] ', '\n1. ', ':'];
const BLOCKS = ['\n# ', '\n## ', '\n```\n', '\n~~~\n', '\n---', '\n===', '`', '§', '§', '§', '§'];

/** Each § becomes a word of its own, so that a lost one shows. */
const numbered = (text) => text.replace(/§/g, (_, at) => `word${at}x`);
const markdown = (...more) => textOf([...MARKS, ...BLOCKS, ...more]).map(numbered);
const lostFrom = (text, kept) =>
  (text.match(/word\d+x/g) ?? []).filter((word) => !kept.join().includes(word));

describe('criteria', () => {
  const LEADS_IN = /^#+\s|:[*_]*$/;

  it('hold every word of done_when but its headings, and none of them is empty', () => {
    const isWhole = (doneWhen) => {
      fc.pre(doneWhen.trim() !== '');
      const criteria = criteriaOf('Do it', doneWhen);
      assert.ok(criteria.length && criteria.every((one) => one.trim()));
      const claims = doneWhen.split(/[\r\n]/).filter((line) => !LEADS_IN.test(line.trim()));
      assert.deepEqual(lostFrom(claims.join(), criteria), []);
    };
    holds(400, fc.property(markdown(), isWhole));
  });
});

describe('a checklist', () => {
  it('gives a task for each open box, with all that stands under it', () => {
    const line = textOf(['§', '§', ' ', '#', ':', '`', '- ', '[ ]', '*'], 6).map((text) =>
      `§ ${text}`.replaceAll('\r', ''),
    );
    const under = fc.tuple(fc.constantFrom('  ', '\t', '\n  ', '  - ', '  - [ ] '), line);
    const item = fc
      .tuple(
        fc.constantFrom('- [ ] ', '* [ ] ', '1. [ ] '),
        line,
        fc.array(under, { maxLength: 3 }),
      )
      .map(([box, first, rest]) => [box + first, ...rest.map((one) => one.join(''))].join('\n'));
    const isWhole = (items) => {
      const written = numbered(items.join('\0')).split('\0');
      const tasks = readTaskFile(written.join('\n'), 'todo.md').drafts;
      assert.equal(new Set(tasks.map(({ id }) => id)).size, items.length);
      tasks.forEach(({ description, doneWhen }, at) =>
        assert.deepEqual(lostFrom(written[at], [description, doneWhen]), []),
      );
    };
    holds(150, fc.property(fc.array(item, { minLength: 1, maxLength: 4 }), isWhole));
  });
});

describe('a spec', () => {
  it('has a section for each of its titles, whatever its line ends', () => {
    const isFound = (text) => {
      for (const title of titlesIn(text)) {
        const section = sectionOf(text, title);
        assert.ok(section.replaceAll('\u00A0', ' ').includes(title));
        assert.ok(text.replace(/\r\n?/g, '\n').includes(section));
        assert.equal(sectionOf(`\ufeff${text.replace(/\r\n?|\n/g, '\r\n')}`, title), section);
      }
    };
    holds(300, fc.property(markdown('<!--', '-->', '\n<!--', '[a](b)', '%', '{#a}'), isFound));
  });

  it('is given whole for a heading that it lacks', () => {
    const isWhole = (text, anchor) => assert.equal(partOf(text, `a.md#missing${anchor}`), text);
    holds(100, fc.property(markdown(), textOf(['%', '%C3', '%20', '-1', '#'], 4), isWhole));
  });
});

describe('a lessons file', () => {
  it('is written back as it was', () => {
    const isSame = (text) => assert.equal(lessonsText(parseLessons(`${text}\n`)), `${text}\n`);
    holds(200, fc.property(markdown('<!--', '-->', 'role:', 'files: ', ',', '{', '}'), isSame));
  });
});

describe('a duration', () => {
  it('is the sum of its parts', () => {
    const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, H: 3_600_000 };
    const part = fc.tuple(fc.integer({ min: 1, max: 99 }), fc.constantFrom(...Object.keys(UNITS)));
    const isSum = (parts, gap) => {
      const sum = parts.reduce((total, [count, unit]) => total + count * UNITS[unit], 0);
      assert.equal(duration.parse(parts.map((one) => one.join(gap)).join(gap)), sum);
    };
    const parts = fc.array(part, { minLength: 1, maxLength: 4 });
    holds(100, fc.property(parts, fc.constantFrom('', ' '), isSum));
  });

  it('is refused, or is one that a timer can hold', () => {
    const fits = (text) => {
      const { data: ms, error } = duration.safeParse(text);
      if (error) assert.match(error.issues[0].message, /a duration such as/);
      else assert.ok(Number.isInteger(ms) && ms >= 1 && ms < 2 ** 31);
    };
    holds(300, fc.property(textOf([...'0019.,- esmhd', '9'.repeat(12)], 5), fits));
  });
});

describe("a ticket's text", () => {
  it("is read from Jira's nodes, whatever they hold", () => {
    const blocks = [{ heading: 'a' }, { text: 'a\nb' }, { link: 'a', url: 'b' }, { code: 'a' }];
    const documents = [...blocks, { checklist: ['a'] }, { table: [['a']] }].map((block) =>
      toAdf([block]),
    );
    const isText = (json) => assert.doesNotMatch(fromAdf(JSON.parse(json)), /undefined|\[object /);
    holds(300, fc.property(damaged(documents), isText));
  });

  it('keeps every word between HTML tags, in any order of them', () => {
    const tags = ['p', 'ul', 'li', 'pre', 'code', 'a href="b"', 'a', 'h2', 'td', 'br'];
    const pieces = tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`, '§']);
    const entities = ['&amp;', '&#0;', '&#xD800;', '&#99999999999;', '&constructor;', ' < '];
    const html = fc.array(fc.constantFrom(...pieces, ...entities), { size: 'medium' });
    const isWhole = (parts) => {
      const text = numbered(parts.join(''));
      assert.deepEqual(lostFrom(text, [fromHtml(text)]), []);
    };
    holds(150, fc.property(html, isWhole));
  });

  it('gives only criteria and blockers that a reader sees', () => {
    const more = ['<!--', '-->', '\nAcceptance criteria', 'Depends on #', ', #', '\x1b[2J', '\0'];
    const isVisible = (body) => {
      const found = [...criteriaIn(body), ...blockersNamedIn({ key: '1', body })];
      assert.ok(found.every((one) => one.trim()));
      assert.deepEqual(lostFrom(found.join(), [visibleText(body)]), []);
    };
    holds(300, fc.property(markdown(...more), isVisible));
  });
});
