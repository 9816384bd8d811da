import { isAlias, isMap, isNode, isScalar, isSeq } from 'yaml';
import type { Scalar, YAMLMap } from 'yaml';
import { quoted } from '../wording.js';

/** Scalars stay text until a schema asks for more, so that an id such as 1.10 keeps its zero. */
export type Value = string | null | Value[] | Mapping;
type Mapping = { [key: string]: Value };
type Refuse = (node: unknown, message: string) => never;

const NODE_WEIGHT = 16;
const MAX_REPEATED_WEIGHT = 8_000_000;
const MAX_DEPTH = 50;
const NOTHING = /^(|~|null|Null|NULL)$/;

export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * The plain data of a parsed document. The library's own conversion names no line for its faults,
 * counts aliases rather than what they expand to, and takes quadratic time over keys and aliases.
 */
export function valueOf(root: unknown, refuse: Refuse): Value {
  const anchors = new Map<string, { value: Value; weight: number }>();
  let weight = 0;
  let repeatedWeight = 0;

  function convert(node: unknown, depth: number): Value {
    if (!isNode(node)) return null;
    if (depth > MAX_DEPTH) refuse(node, 'this is nested too deeply. Flatten it.');
    if (isAlias(node)) return repeat(node, node.source);
    // Otherwise `run: ! grep TODO` would lose its "!", and the check would pass when it should fail.
    if (node.tag?.startsWith('!')) {
      refuse(node, 'YAML reads a leading "!" as a tag. Put the whole value in quotes.');
    }
    const before = weight;
    weight += NODE_WEIGHT;
    let value: Value = null;
    if (isScalar(node)) value = scalar(node);
    if (isSeq(node)) value = node.items.map((item) => convert(item, depth + 1));
    if (isMap(node)) value = mapping(node, depth + 1);
    if (node.anchor) anchors.set(node.anchor, { value, weight: weight - before });
    return value;
  }

  function repeat(node: unknown, name: string): Value {
    const anchor =
      anchors.get(name) ??
      refuse(
        node,
        `YAML reads ${quoted(`*${name}`)} as an alias, and no anchor of that name is complete ` +
          'before it. If it is text or a glob, put it in quotes.',
      );
    weight += anchor.weight;
    repeatedWeight += anchor.weight;
    if (repeatedWeight > MAX_REPEATED_WEIGHT) {
      refuse(node, 'the aliases expand to more than 8 MB. Use fewer, or do not nest them.');
    }
    return anchor.value;
  }

  function scalar(node: Scalar): Value {
    const text = node.source ?? '';
    weight += text.length;
    return node.type === 'PLAIN' && NOTHING.test(text) ? null : text;
  }

  function mapping(node: YAMLMap, depth: number): Mapping {
    const own = new Map<string, Value>();
    for (const { key, value } of node.items) {
      const name = convert(key, depth);
      if (typeof name !== 'string' || name === '__proto__') {
        refuse(
          key ?? node,
          'this cannot be a key. Use a name; if it is a value, put it in quotes.',
        );
      }
      if (own.has(name)) refuse(key, `the key ${quoted(name)} appears twice. Keep one of them.`);
      own.set(name, convert(value, depth));
    }
    const merged = own.has('<<') ? [own.get('<<')].flat().reverse() : [];
    own.delete('<<');
    const inherited = merged.flatMap((source) =>
      isMapping(source)
        ? Object.entries(source)
        : refuse(node, '"<<" merges only keys and values. Give it an alias of those.'),
    );
    return Object.fromEntries([...inherited, ...own]);
  }

  return convert(root, 0);
}
