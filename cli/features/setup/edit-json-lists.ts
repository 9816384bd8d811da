import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { isPairingCommand } from '../../../adapters/providers/hook-entries.js';
import { LeftAlone } from './disk.js';
import { ofKind, type Trace } from './manifest.js';
import { cut, insert, nodeAt, treeOf, valueOf } from './edit-json-text.js';

/** A value that a settings file must have in the list at `at`. */
export interface ListItem {
  at: string[];
  value: unknown;
}

const isSame = (a: ListItem, b: ListItem): boolean =>
  isDeepStrictEqual([a.at, a.value], [b.at, b.value]);

const equalIn = (text: string, { at, value }: ListItem): Node | undefined =>
  nodeAt(text, at)?.children?.find((node) => isDeepStrictEqual(valueOf(node), value));

/** Liza's hook in a list of groups, under whatever Node or installation it was written. */
export function ownHookIn(text: string, at: string[]): Node | undefined {
  return (nodeAt(text, at)?.children ?? [])
    .flatMap((group) => findNodeAtLocation(group, ['hooks'])?.children ?? [])
    .find((hook) => isPairingCommand(String(findNodeAtLocation(hook, ['command'])?.value)));
}

function remove(text: string, item: ListItem): string {
  const hook = ownHookIn(text, item.at);
  const group = hook?.parent?.children?.length === 1 ? hook.parent.parent?.parent : undefined;
  const node = group ?? hook ?? equalIn(text, item);
  return node ? cut(text, node) : text;
}

function append(text: string, { at, value }: ListItem, onMade: (at: string[]) => void): string {
  let container = treeOf(text);
  for (const [depth, key] of at.entries()) {
    const [part, isList] = [at.slice(0, depth + 1), depth === at.length - 1];
    const found = findNodeAtLocation(container, [key]);
    if (!found) {
      const missing = at.slice(depth + 1);
      at.slice(depth).forEach((_, more) => onMade(at.slice(0, depth + more + 1)));
      const nested = missing.reduceRight<unknown>((inner, name) => ({ [name]: inner }), [value]);
      return insert(text, container, nested, key);
    }
    if (found.type !== (isList ? 'array' : 'object')) {
      throw new LeftAlone(
        `its ${part.join('.')} is not ${isList ? 'a list' : 'an object'}. Mend it`,
      );
    }
    container = found;
  }
  return insert(text, container, value);
}

/** Makes Liza's items in a JSON file just those `wanted`. */
export function editLists(
  original: string,
  path: string,
  wanted: ListItem[],
  known: Trace[],
): { text: string; traces: Trace[] } {
  let text = original;
  const traces: Trace[] = [];
  const added = ofKind(known, 'item');
  const containers = ofKind(known, 'container').map(({ at }) => at);
  const stale = added.filter((item) => !wanted.some((other) => isSame(item, other)));
  for (const item of stale) text = remove(text, item);

  for (const item of wanted) {
    const hook = ownHookIn(text, item.at);
    const wasAdded = added.some((other) => isSame(item, other));
    // A hook that the person has tuned since stays as they have it.
    const isThere = equalIn(text, item) ?? (wasAdded && hook);
    if (!isThere) text = append(remove(text, item), item, (at) => containers.push(at));
    if (!isThere || wasAdded || hook) traces.push({ kind: 'item', path, ...item });
  }
  for (const at of containers.sort((a, b) => b.length - a.length)) {
    const node = nodeAt(text, at);
    if (node?.children?.length === 0) text = cut(text, node);
    else if (node && wanted.length) traces.push({ kind: 'container', path, at });
  }
  return { text, traces };
}
