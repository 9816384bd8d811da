import assert from 'node:assert/strict';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { edit } from '#dist/cli/features/dashboard/input/dialog.js';
import { branchesOf } from '#dist/cli/features/dashboard/view/graph.js';
import { fitted, span, wrapped } from '#dist/cli/features/dashboard/view/line.js';
import cellsOf from '#dist/cli/features/dashboard/view/width.js';

const PIECES = [
  'a',
  ' ',
  '漢',
  '🚀',
  'e\u0301',
  '1\ufe0f\u20e3',
  '─',
  '✓',
  '\t',
  '\r',
  '\n',
  '\x1b[2J',
  '\x1b]0;x\x07',
  '\x9b',
  '\u202e',
];
const texts = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 30 })
  .map((parts) => parts.join(''));
const textOf = (line) => line.map(({ text }) => text).join('');
const seeded = { seed: 1, numRuns: 300 };

describe("the dashboard's text", () => {
  it('fills its cells exactly, with no control character', () =>
    fc.assert(
      fc.property(fc.array(texts, { maxLength: 3 }), fc.nat(40), (parts, width) => {
        const text = textOf(
          fitted(
            parts.map((part) => span(part)),
            width,
          ),
        );
        assert.deepEqual([stringWidth(text), cellsOf(text)], [width, width]);
        assert.doesNotMatch(text, /[\p{Cc}\u202e]/u);
      }),
      seeded,
    ));

  it('wraps under its own start, and loses no word', () =>
    assert.deepEqual(
      wrapped([span('> '), span('one 漢字 three')], 10).map((row) => textOf(row).trimEnd()),
      ['> one 漢字', '  three'],
    ));

  it('is edited by whole characters', () => {
    const field = { value: '', cursor: 0 };
    for (const key of [
      { text: 'a🚀e\u0301' },
      { name: 'left' },
      { name: 'backspace' },
      { text: 'b' },
      { name: 'delete' },
    ])
      edit(field, key);
    assert.deepEqual(field, { value: 'ab', cursor: 2 });
  });

  it('draws each task once, under the newest that it waits for', () => {
    const needs = { a: [], b: ['a'], c: ['a'], d: ['b', 'c'], e: ['deleted'] };
    const cards = Object.entries(needs).map(([id, dependsOn], sequence) => ({
      id,
      task: { sequence, dependsOn },
    }));
    assert.deepEqual(
      branchesOf(cards).map(({ stem, card, others }) => `${stem}${card.id} ${others}`),
      ['a ', '├ b ', '└ c ', '  └ d b', 'e deleted'],
    );
  });
});
