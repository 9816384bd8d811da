import { findNodeAtLocation, getNodeValue, parseTree, stripComments } from 'jsonc-parser';
import type { Node, ParseError } from 'jsonc-parser';
import { LeftAlone } from './disk.js';
import { lineEndOf } from './edit-paragraph.js';

// The library's own `modify` reformats the lines around a change and drops comments beside a
// removal. Here `insert` only adds characters, and `cut` takes out exactly those.

export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors);
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new LeftAlone(`line ${line} is not valid JSON. Mend it`);
  }
  if (root?.type !== 'object') throw new LeftAlone('it is not a JSON object. Mend it');
  return root;
}

export const nodeAt = (text: string, at: string[]): Node | undefined =>
  findNodeAtLocation(treeOf(text), at);

/** Cloned, because the library's objects have no prototype and so equal no others. */
export const valueOf = (node: Node): unknown => structuredClone(getNodeValue(node));

const endOf = ({ offset, length }: Node): number => offset + length;

function depthOf({ parent }: Node): number {
  return parent ? depthOf(parent) + (parent.type === 'property' ? 0 : 1) : 0;
}

/** A list gains it last, because codex knows hooks by their position. An object gains it first. */
export function insert(text: string, container: Node, value: unknown, key?: string): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = lineEndOf(text) + unit.repeat(depthOf(container));
  const name = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const added = `\n${name}${JSON.stringify(value, null, unit)}`.replaceAll('\n', outer + unit);
  const put = (at: number, piece: string): string => text.slice(0, at) + piece + text.slice(at);
  const last = container.children?.at(-1);
  const isTight = /[\]}\r\n]/.test(text.charAt(container.offset + 1));
  if (!last) return put(container.offset + 1, isTight ? added + outer : added);
  return key === undefined ? put(endOf(last), `,${added}`) : put(container.offset + 1, `${added},`);
}

/** Takes a value out of its list or object, with its key and its comma. Comments stay. */
export function cut(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const container = node.parent ?? node;
  const siblings = container.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step]);
  const from = previous ? endOf(previous) : container.offset + 1;
  const to = next ? next.offset : endOf(container) - 1;
  let [before, after] = [text.slice(from, node.offset), text.slice(endOf(node), to)];
  const withoutComma = (gap: string): string => {
    const at = stripComments(gap, ' ').indexOf(',');
    return gap.slice(0, at) + gap.slice(at + 1);
  };
  if (previous) before = withoutComma(before);
  else if (next) after = withoutComma(after);
  else after = after.replace(/^\r?\n[ \t]*/, '');
  // A line comment needs the line end that follows it.
  if (!before.includes('//')) before = before.replace(/\r?\n[ \t]*$/, '');
  return text.slice(0, from) + before + after + text.slice(to);
}
