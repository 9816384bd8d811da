import { isDeepStrictEqual } from 'node:util';

// Lockfiles are merged entry by entry, and not by their package managers. So no version comes in
// that nobody reviewed, and `liza verify` can repeat the merge from git alone.

/** On the base, in the branch, and in the work. */
export type Sides<T> = [base: T, ours: T, theirs: T];
type Entries<T> = Map<string, T>;

class Clash extends Error {}

const mapSides = <T, U>([base, ours, theirs]: Sides<T>, to: (side: T) => U): Sides<U> => [
  to(base),
  to(ours),
  to(theirs),
];

/** Our order, with each key that only they have after its neighbour, and after lesser new ones of ours. */
function keyOrder([base, ours, theirs]: Sides<Entries<unknown>>): string[] {
  const keys = [...ours.keys()];
  let at = 0;
  for (const key of theirs.keys()) {
    if (ours.has(key)) at = keys.indexOf(key);
    else {
      const isLesser = (other?: string): boolean =>
        other !== undefined && !base.has(other) && other.localeCompare(key, 'en') < 0;
      while (isLesser(keys[at])) at += 1;
      keys.splice(at, 0, key);
    }
    at += 1;
  }
  return keys;
}

function mergeEntries<T>(sides: Sides<Entries<T>>, inner: (sides: Sides<T>) => T): Entries<T> {
  const merged = new Map<string, T>();
  for (const key of keyOrder(sides)) {
    const [base, ours, theirs] = mapSides(sides, (side) => side.get(key));
    let value = ours;
    if (isDeepStrictEqual(base, ours)) value = theirs;
    else if (!isDeepStrictEqual(base, theirs) && !isDeepStrictEqual(ours, theirs)) {
      if (base === undefined || ours === undefined || theirs === undefined) throw new Clash();
      value = inner([base, ours, theirs]);
    }
    if (value !== undefined) merged.set(key, value);
  }
  return merged;
}

function mergeObjects(sides: Sides<unknown>): unknown {
  const entries = mapSides(sides, (side) => {
    if (!side || typeof side !== 'object' || Array.isArray(side)) throw new Clash();
    return new Map<string, unknown>(Object.entries(side));
  });
  return Object.fromEntries(mergeEntries(entries, mergeObjects));
}

function mergeJson(sides: Sides<string>): string {
  const ours = sides[1];
  const indent = /^[ \t]+/m.exec(ours)?.[0];
  const print = (value: unknown): string => `${JSON.stringify(value, null, indent)}\n`;
  const values = mapSides(sides, (text): unknown => JSON.parse(text));
  // A file that is laid out by hand is not laid out anew.
  if (print(values[1]) !== ours) throw new Clash();
  return print(mergeObjects(values));
}

/** Cuts each text before `starts`. Pieces of one key count as one entry. */
function mergePieces(
  sides: Sides<string>,
  { starts, key }: { starts: RegExp; key: RegExp },
  inner: (sides: Sides<string>) => string,
): string {
  // Blank lines between entries belong to none of them, since the last entry has none after it.
  const gaps = new Map<string, string>();
  const entries = mapSides(sides, (text) => {
    const pieces = new Map<string, string>();
    let last: string | undefined;
    let gap = '';
    for (const piece of text.split(starts)) {
      const name = key.exec(piece)?.[0] ?? '';
      if (pieces.has(name) && name !== last) throw new Clash();
      if (gap && name !== last) gaps.set(name, gap);
      const body = piece.replace(/\n\n$/, '\n');
      pieces.set(name, name === last ? `${pieces.get(name)}${gap}${body}` : body);
      [last, gap] = [name, piece.slice(body.length)];
    }
    return pieces;
  });
  const merged = [...mergeEntries(entries, inner)];
  const isSpaced = gaps.size > 0;
  return merged
    .map(([name, body], at) => {
      const isNew = !entries[0].has(name) || entries[0].keys().next().value === name;
      return `${at > 0 && (gaps.has(name) || (isSpaced && isNew)) ? '\n' : ''}${body}`;
    })
    .join('');
}

function clash(): never {
  throw new Clash();
}

const mergeLines = (sides: Sides<string>, key: RegExp): string =>
  mergePieces(sides, { starts: /(?<=\n)/, key }, clash);

const mergePackages = (sides: Sides<string>): string =>
  mergePieces(sides, { starts: /^(?=\[\[package\]\]$)/m, key: /^name = .*/m }, (entry) =>
    mergeLines(entry, /^[\w-]+ =|^ +(\{ name = )?"[^" ]+|^.*/),
  );

function mergeIndented(sides: Sides<string>, depth = 0): string {
  const starts = new RegExp(`^(?= {${depth}}[^\\s])`, 'm');
  return mergePieces(sides, { starts, key: /^.*?(?=:( |$)| "|$)/m }, (entry) => {
    if (!entry.every((text) => /\n./s.test(text))) throw new Clash();
    return mergeIndented(entry, depth + 2);
  });
}

const MERGERS: [RegExp, (sides: Sides<string>) => string][] = [
  [/(^|\/)(package|package-lock|npm-shrinkwrap)\.json$/, mergeJson],
  [/(^|\/)(yarn\.lock|pnpm-lock\.yaml)$/, (sides) => mergeIndented(sides)],
  [/(^|\/)(Cargo|uv)\.lock$/, mergePackages],
  [/(^|\/)go\.sum$/, (sides) => mergeLines(sides, /^\S+ \S+/)],
];

export const listsPackages = (path: string): boolean => MERGERS.some(([name]) => name.test(path));

/** Undefined where both sides changed one entry in different ways. */
export function mergeLockfile(path: string, sides: Sides<string>): string | undefined {
  const merge = MERGERS.find(([name]) => name.test(path))?.[1];
  const hasCrlf = sides[1].includes('\r\n');
  try {
    const merged = merge?.(mapSides(sides, (text) => text.replaceAll('\r\n', '\n')));
    return hasCrlf ? merged?.replaceAll('\n', '\r\n') : merged;
  } catch (error) {
    if (error instanceof Clash || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
