import assert from 'node:assert/strict';
import { execaSync } from 'execa';
import {
  definitionPattern,
  isInterfaceKnown,
  mentionsIn,
} from '#src/domain/tasks/known-interface.js';

const SOURCE = `export function parse(text) { return total(text); }
exports.sum = (a, b) => a + b;
class Cart {
  async add(item) {
    const count = 1;
    if (item) {
def slugify(text):
func (c *Client) Do(req *Request) error {
pub fn checked_div(a: u8) -> u8 {
`;

function isKnown(text) {
  const mentions = mentionsIn(text);
  if (!mentions) return false;
  const options = { input: SOURCE, reject: false };
  const { stdout } = execaSync('grep', ['-oE', '-e', definitionPattern(mentions)], options);
  return isInterfaceKnown(mentions, { files: ['src/cart.js'], definitions: stdout });
}

describe("a task's interface", () => {
  for (const text of [
    'Make `parse` give `null` for `""`',
    '`sum(1, -1)` in `cart.js` should be `0`',
    '`Cart.add()` must throw a `RangeError`',
    'Fix `slugify`, `Do` and `checked_div`',
    'Add size(n) to size.js.',
    'parse() drops the last line (see src/cart.js)',
    'Add `size(n)` to `size.js`, where `n` may be negative',
    'Add `def clamp(x: int, low=0) -> int` to `numbers.py`',
  ])
    it(`is known in: ${text}`, () => assert.equal(isKnown(text), true));

  for (const text of [
    'Add size(n), as in "size.js"',
    'Add a helper to `src/cart.js`',
    'Add `size(n)`',
    'Add `size` to `src/cart.js`',
    'Add to `size.js`, so that `size(-4)` is `4`',
    'Give `parse` a `strict` option',
    'Give `parse` a `--strict` flag',
    'Move `parse` to `parser.js`',
    'Fix `total`',
    'Fix `count`',
    'Fix `pars`',
  ])
    it(`is not known in: ${text}`, () => assert.equal(isKnown(text), false));
});
