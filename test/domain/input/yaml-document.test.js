import assert from 'node:assert/strict';
import fc from 'fast-check';
import { YamlDocument } from '#src/domain/yaml/document.js';
import { refusalOf } from '#support/refusal.js';

const valueOf = (text) => new YamlDocument(text, 'f.yaml', 'config').value;
const refusal = (text) => refusalOf(() => valueOf(text), 'config');

describe('YamlDocument', () => {
  it('keeps scalars as they were written', () => {
    assert.deepEqual(valueOf('[1.10, 007, 1e3, no, "null", null, ~]'), [
      ...['1.10', '007', '1e3', 'no', 'null'],
      ...[null, null],
    ]);
  });

  it('follows aliases and merge keys, own keys first', () => {
    const { c } = valueOf('a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc: {y: 3, <<: [*a, *b]}');
    assert.deepEqual(c, { x: '1', y: '3', z: '2' });
  });

  it('reads any JSON text as JSON does, whatever its indent and line ends', () => {
    const texts = fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }));
    fc.assert(
      fc.property(texts, fc.constantFrom('', '  ', '\t'), (data, indent) => {
        const json = JSON.stringify(data, null, indent);
        assert.deepEqual(valueOf(`\uFEFF${json.replaceAll('\n', '\r\n')}`), JSON.parse(json));
      }),
      { seed: 1 },
    );
  });

  for (const [fault, text, message] of [
    ['a duplicate key', 'a: 1\nb: 2\na: 3', /:3: the key "a" appears twice/],
    ['a tab', 'a:\n\tb: 1', /:2: a tab indents/],
    ['a tab in a list entry', '- a: 1\n\tb: 1', /:2: a tab indents/],
    ['an open quote', 'a: 1\nb: "x\n  y\n  z\n', /:2: a quote opens here/],
    ['an open bracket', 'a: [1, 2', /:1: the syntax is broken/],
    ['a colon in a value', 'a: 1\nb: fix: this', /:2: a value holds ": "/],
    ['a second document', 'a: 1\n---\nb: 2', /:2: a second YAML document/],
    ['a bare glob', 'a:\n  - *.ts', /:2: YAML reads "\*.ts" as an alias/],
    ['a negated command', 'run: ! grep TODO src', /:1: YAML reads a leading "!"/],
    ['a circular alias', 'a: &a [*a]', /:1: .* no anchor of that name is complete/],
    ['a prototype key', '__proto__: {a: 1}', /:1: this cannot be a key/],
    ['a conflict', 'a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x', /:2: .*conflict marker/],
    ['a code fence', '```yaml\na: 1\n```', /:1: .*Markdown code fence/],
    ['a JSON comment', '// tasks\n[{"a": 1}]', /:1: .*comments of this kind/],
    ['a no-break space', 'a: 1\nb:\u00A02\nc: 3', /:2: .*no-break space/],
    ['deep nesting', `${'['.repeat(60)}${']'.repeat(60)}`, /:1: this is nested too deeply/],
    ['nesting past the stack', `${'['.repeat(2e4)}${']'.repeat(2e4)}`, /nested too deeply/],
  ]) {
    it(`names the line and cause of ${fault}`, () => assert.match(refusal(text), message));
  }

  it('refuses aliases that multiply, by nesting or by size', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]`);
    assert.match(refusal(['k0: &k0 x', ...levels].join('\n')), /aliases expand/);
    assert.match(refusal(`- &a ${'x'.repeat(1e5)}${'\n- *a'.repeat(100)}`), /aliases expand/);
  });

  it('allows an alias in every entry of a long list', () => {
    assert.equal(valueOf(`- &a shared${'\n- *a'.repeat(2000)}`).at(-1), 'shared');
  });
});
