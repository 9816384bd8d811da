import { parseDocument, visit } from 'yaml';
import { isMapping } from '../yaml/values.js';

const VERSION = /^([a-z-]{0,12}\d[\w.+-]*|(\w+-)?latest|(old)?stable|beta|nightly|tip)$/i;
const HOLDS_VERSIONS =
  /(^|\/)(matrix|runs-on|dist|rev|python|go|node_js|rust|jdk|toolchain|[\w-]*-version)(\/|$)/;

/** Each value with its place, in order. A name is left out, since it only labels a step. */
function settingsIn(value: unknown, place = ''): [place: string, value: string][] {
  if (Array.isArray(value)) return value.flatMap((one) => settingsIn(one, place));
  if (isMapping(value))
    return Object.entries(value).flatMap(([key, one]) =>
      key === 'name' && !place.endsWith('/with') ? [] : settingsIn(one, `${place}/${key}`),
    );
  const text = String(value).trim();
  return [[place, place.endsWith('/uses') ? text.replace(/@v?[\da-f.]+$/, '') : text]];
}

function essenceOf(text: string): { versions: number; rest: string } | undefined {
  const document = parseDocument(text, { schema: 'failsafe' });
  const aliases: unknown[] = [];
  visit(document, { Alias: (_, alias) => void aliases.push(alias) });
  // An alias can stand for more text than there is memory.
  if (document.errors.length || aliases.length) return undefined;
  const all = settingsIn(document.toJS());
  const rest = all.filter(
    ([place, value]) =>
      !HOLDS_VERSIONS.test(place) || /exclude|allow_fail/.test(place) || !VERSION.test(value),
  );
  return { versions: all.length - rest.length, rest: JSON.stringify(rest) };
}

/** Whether a CI file runs what it ran, on as many versions or more. */
export function onlyMovesVersions(before: string, after: string): boolean {
  const [old, now] = [before, after].map(essenceOf);
  return Boolean(old && now && old.rest === now.rest && now.versions >= old.versions);
}
