import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { pairingEntries } from '#dist/adapters/providers/hook-entries.js';
import { editBlock } from '#dist/cli/features/setup/edit-block.js';
import { editTrust } from '#dist/cli/features/setup/edit-hook-trust.js';
import { editLists } from '#dist/cli/features/setup/edit-json-lists.js';

const SEEDED = { seed: 7, numRuns: 300 };
const itemsFor = (home) => [
  ...Object.entries(pairingEntries('claude', home)).map(([event, [value]]) => ({
    at: ['hooks', event],
    value,
  })),
  { at: ['permissions', 'allow'], value: 'Read(x)' },
];
const ITEMS = itemsFor('/h');
const THEIRS = { hooks: [{ type: 'command', command: 'lint' }] };

const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '\n\n  ', ' // a, }\n', '/* , */');
const spaced = (tokens) =>
  fc
    .array(gap, { minLength: tokens.length, maxLength: tokens.length })
    .map((gaps) => tokens.map((token, at) => token + gaps[at]).join(''));
const list = fc.subarray([THEIRS, 'Read(x)', 1]);
const optional = (shape) => fc.record(shape, { requiredKeys: [] });
const settings = optional({
  model: fc.constant('é'),
  hooks: optional({ PreToolUse: list, Stop: list }),
  permissions: optional({ allow: list }),
}).chain((value) => spaced(JSON.stringify(value).match(/"[^"]*"|./g)));

describe("Liza's part of a shared file", () => {
  it('comes out of JSON of any layout, through an upgrade, leaving every byte', () => {
    const property = fc.property(settings, (text) => {
      const first = editLists(text, 'f', itemsFor('/old'), []);
      const added = editLists(first.text, 'f', ITEMS, first.traces);
      assert.deepEqual(parse(added.text).hooks.PreToolUse.at(-1), ITEMS[0].value);
      assert.doesNotMatch(added.text, /\/old/);
      assert.equal(editLists(added.text, 'f', ITEMS, added.traces).text, added.text);
      assert.deepEqual(editLists(added.text, 'f', [], added.traces), { text, traces: [] });
    });
    fc.assert(property, SEEDED);
  });

  it('comes out of JSON that the CLI has rewritten and the person has added to', () => {
    const added = editLists('{"a":1}', 'f', ITEMS, []);
    const value = JSON.parse(added.text);
    value.hooks.PreToolUse.push(THEIRS);
    value.hooks.PostToolUse[0].hooks.unshift(...THEIRS.hooks);
    const text = JSON.stringify(value);
    assert.equal(editLists(text, 'f', ITEMS, added.traces).text, text);
    const { matcher } = ITEMS[1].value;
    assert.deepEqual(JSON.parse(editLists(text, 'f', [], added.traces).text), {
      a: 1,
      hooks: { PreToolUse: [THEIRS], PostToolUse: [{ matcher, ...THEIRS }] },
    });
  });

  it('comes out of any text, through an upgrade, leaving every byte', () => {
    const texts = fc.array(fc.constantFrom('a', ' ', '\n', '\r\n', '\r', '$&'));
    const property = fc.property(texts, (parts) => {
      const text = parts.join('');
      const added = editBlock(editBlock(text, 'One\n').text, 'Two $&\n').text;
      assert.ok(added.startsWith(text) && added.includes('Two $&') && !added.includes('One'));
      assert.equal(editBlock(added).text, text);
    });
    fc.assert(property, SEEDED);
  });

  it('leaves the text on both sides of a block, and a block that was edited', () => {
    const { text } = editBlock('Mine\n', 'Rule');
    assert.equal(editBlock(`${text}More\n`).text, 'Mine\nMore\n');
    const edited = text.replace('Rule', 'My rule');
    assert.deepEqual(editBlock(edited, 'Rule'), { text: edited });
    for (const body of ['Newer', undefined]) {
      assert.deepEqual(editBlock(edited, body), { text: edited, isEdited: true });
    }
    assert.throws(() => editBlock(text.replace('<!-- liza:end -->', '')), /not one pair/);
  });

  it("comes out of codex's config, and gives back a hash that stood in its place", () => {
    const trusts = ['a', 'b'].map((key) => ({ key: `/my "h"/${key}:0:0`, hash: `sha256:${key}` }));
    const stale = `[hooks.state.${JSON.stringify(trusts[0].key)}]\ntrusted_hash = "old"\n`;
    for (const text of ['', 'a = 1', '# c\r\n[t]\r\na = 1\r\n', stale]) {
      const added = editTrust(text, 'f', trusts, []);
      for (const { key, hash } of trusts) {
        assert.equal(parseToml(added.text).hooks.state[key].trusted_hash, hash);
      }
      assert.equal(editTrust(added.text, 'f', [], added.traces).text, text);
    }
    const added = editTrust('a = 1\n', 'f', trusts, []);
    const later = '\n[projects.x]\ntrust_level = "trusted"\n';
    assert.equal(editTrust(added.text + later, 'f', [], added.traces).text, `a = 1\n${later}`);
    assert.throws(() => editTrust('hooks = {}\n', 'f', trusts, []), /\/hooks in codex/);
  });
});
