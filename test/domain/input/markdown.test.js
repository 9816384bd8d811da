import assert from 'node:assert/strict';
import { criteriaOf } from '#src/domain/review/criteria.js';
import { doubtAbout, sectionOf, titlesIn } from '#src/domain/spec-section.js';

describe("a spec's section", () => {
  const TITLES = ['C', 'C++', 'Übersicht', 'Set-up', 'Set-up', '[API](a.md)', 'A {#own}', '🚀'];
  const SPEC = TITLES.map((title, at) => `## ${title}\n${at}`).join('\n');
  const placeOf = (name, text = SPEC) => sectionOf(text, name)?.split('\n')[1];

  it('is found by its title in any letter case, or by the anchor of a link to it', () => {
    const names = ['c', 'c++', '%C3%BCbersicht', 'set-up', 'set-up-1', 'api', 'own', '🚀'];
    assert.equal(names.map((name) => placeOf(name)).join(''), '01234567');
    assert.equal(placeOf('Übersicht', SPEC.normalize('NFD')), '2');
  });

  it('is not found by a name that it does not have', () => {
    for (const name of ['set-up-2', '✅', '%']) assert.equal(placeOf(name), undefined, name);
  });

  it('does not start or end in code, a comment or front matter', () => {
    for (const hidden of [
      '---\ntitle: a\n# b\n\nc: d\n---',
      '<!--\n# b\n-->',
      '```\n```sh\n# b\n```',
      '```\n    ```\n# b\n```',
      '- ```sh\n  # b\n  ```',
      '```one line``` of text',
    ]) {
      assert.deepEqual(titlesIn(`${hidden}\n# A`), ['A'], hidden);
    }
  });

  it('may be headed by an underlined line, but not by a list item over a rule', () => {
    const text = 'A\n===\n\nB\n---\n\n- c\n---\n\nD\n===';
    assert.deepEqual(titlesIn(text), ['A', 'B', 'D']);
    assert.equal(sectionOf(text, 'B'), 'B\n---\n\n- c\n---');
  });

  it('is not taken for front matter because a rule stands above it', () =>
    assert.deepEqual(titlesIn('---\n# A\n\n---\n# B'), ['A', 'B']));

  it('is doubted only if a heading is named and missing', () => {
    for (const ref of ['s.md', 's.md#set-up']) assert.equal(doubtAbout(SPEC, ref), undefined);
    assert.match(doubtAbout(SPEC, 's.md#Usage'), /no heading "Usage", so agents get the whole/);
  });

  it('may have a no-break space after its "#"', () =>
    assert.equal(sectionOf('#\u00A0A\na\n#\u00A0B', 'A'), '#\u00A0A\na'));
});

describe('the words around a list of criteria', () => {
  const criteria = (doneWhen) => criteriaOf('Add it', doneWhen);

  it('are a criterion too if they claim anything', () => {
    assert.deepEqual(criteria('# Done\n- a\n\nNothing breaks'), ['# Done\n\nNothing breaks', 'a']);
    assert.deepEqual(criteria('Tests pass. Also:\n- a'), ['Tests pass. Also:', 'a']);
    assert.deepEqual(criteria('Tests pass\nAlso:\n- a'), ['Tests pass\nAlso:', 'a']);
    assert.deepEqual(criteria('#12 is fixed\n- a'), ['#12 is fixed', 'a']);
  });

  it('do not hide a box that was pasted with no-break spaces', () =>
    assert.deepEqual(criteriaOf('Do:\n-\u00A0[\u00A0]\u00A0b', 'a'), ['a', 'b']));

  it('are none if they only lead in', () =>
    assert.deepEqual(criteria('## API\n- a\n\n**The CLI:**\n- b'), ['a', 'b']));
});
