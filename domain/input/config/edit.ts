import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  parseDocument,
  type YAMLMap,
} from 'yaml';
import { configError, messageOf } from '../../engine/errors.js';
import type { PackEntry } from '../../pack.js';
import { parseConfig } from './config.js';

/** Upstream's keys start with `config.`. */
const pathOf = (key: string): string[] => key.replace(/^config\./, '').split('.');

// As in YamlDocument, a scalar stays the text that it was written as.
const documentOf = (text: string): Document => parseDocument(text, { schema: 'failsafe' });

function valueIn(typed: string): unknown {
  const { contents, errors } = documentOf(typed);
  // A shell command can start with a bracket too.
  return /^[[{]/.test(typed) && !errors.length && isCollection(contents) ? contents : typed;
}

function setKey(document: Document, key: string, value: unknown): void {
  const path = pathOf(key);
  if (value === undefined) return void (document.hasIn(path) && document.deleteIn(path));
  for (let depth = 1; depth <= path.length; depth += 1) {
    const at = path.slice(0, depth);
    const old = document.getIn(at, true);
    if (depth < path.length && isCollection(old)) continue;
    const node = document.createNode(depth < path.length ? {} : value);
    if (isNode(old))
      Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
    if (depth > 1 || document.hasIn(at)) document.setIn(at, node);
    else {
      const name = document.createNode(at[0]);
      name.spaceBefore = document.contents !== null && isMap(node);
      document.set(name, node);
    }
  }
}

/** A key, and its text, list or mapping. Undefined takes the key out. */
export type ConfigChange = [key: string, value: unknown];

/** The config with these keys set, and its comments kept. It throws if that is no valid config. */
export function withValues(text: string, changes: ConfigChange[]): string {
  if (!changes.length) return text;
  const document = documentOf(text);
  for (const [key, value] of changes) setKey(document, key, value);
  return checkedText(document);
}

/** The same, for values as a person types them. */
export function withSettings(text: string, typed: [key: string, value: string][]): string {
  // A title's prefix, such as [API], only looks like a list.
  const read = ([key, value]: [string, string]): ConfigChange => [
    key,
    /^repos\.\d+\.match$/.test(key) ? value : valueIn(value),
  ];
  return withValues(text, typed.map(read));
}

export const withSetting = (text: string, key: string, typed: string): string =>
  withSettings(text, [[key, typed]]);

/** The config with one pack recorded, or taken out if there is no `entry`. */
export function withPack(text: string, name: string, entry?: PackEntry): string {
  const document = documentOf(text);
  if (!isMap(document.get('packs'))) {
    const key = document.createNode('packs');
    key.spaceBefore = document.contents !== null;
    document.set(key, document.createNode({}));
  }
  const packs = document.get('packs') as YAMLMap;
  if (!packs.items.length) packs.flow = false;
  if (entry) {
    if (!packs.has(name)) packs.set(name, document.createNode({}));
    for (const field of ['source', 'pin', 'digest'] as const) {
      if (entry[field] === undefined) packs.deleteIn([name, field]);
      else packs.setIn([name, field], entry[field]);
    }
  } else packs.delete(name);
  if (!packs.items.length) dropKey(document.contents as YAMLMap, 'packs');
  return checkedText(document);
}

/** It stays if a comment hangs on it, or if `{}` would be all that is left. */
function dropKey(mapping: YAMLMap, name: string): void {
  const { key } = mapping.items.find((item) => isScalar(item.key) && item.key.value === name) ?? {};
  if (mapping.items.length > 1 && isScalar(key) && !key.commentBefore) mapping.delete(name);
}

function checkedText(document: Document): string {
  const changed = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  try {
    parseConfig(changed, 'config');
  } catch (error) {
    throw configError(messageOf(error).replace(/^config:\d+: /, ''));
  }
  return changed;
}

/** What the config says at `key`, or all of it. Null if it leaves the key to its default. */
export function settingIn(text: string, key?: string): unknown {
  const whole: unknown = parseDocument(text, { merge: true }).toJS() ?? {};
  if (key === undefined) return whole;
  const value = pathOf(key).reduce<unknown>(
    (inner, name) =>
      typeof inner === 'object' && inner && Object.hasOwn(inner, name)
        ? (inner as Record<string, unknown>)[name]
        : undefined,
    whole,
  );
  if (value !== undefined) return value;
  assertKnown(key);
  return null;
}

/** A misspelt key must not read as one that is not set. */
function assertKnown(key: string): void {
  try {
    withSetting('', key, '');
  } catch (error) {
    if (messageOf(error).includes('is not a known key')) throw error;
  }
}
