import { taskIdFault } from '../tasks/id-rules.js';

const MAX_SLUG_LENGTH = 24;

/** Cause and fix, going on from the id as their subject. Undefined for a valid id. */
export function taskIdProblem(id: string): string | undefined {
  const fault = taskIdFault(id);
  return fault && `${fault}. Use an id such as ${taskIdFrom(id)}.`;
}

// Latin letters that Unicode does not split into a base and an accent.
const SPELLINGS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
};

/** A valid id made of the first words of `text`. The same text gives the same id. */
export function taskIdFrom(text: string, longest = MAX_SLUG_LENGTH): string {
  const opening = text
    .trim()
    .slice(0, 200)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '')
    .replace(/\p{L}/gu, (letter) => SPELLINGS[letter] ?? letter);
  const [first = '', ...rest] = opening.match(/[a-z0-9]+/g) ?? [];
  let slug = first.slice(0, longest);
  for (const word of rest) {
    if (slug.length + 1 + word.length > longest) break;
    slug += `-${word}`;
  }
  // Words in another script leave nothing behind to tell two texts apart.
  const losesWords = /(?![a-z])\p{L}/u.test(opening);
  return slug && !losesWords ? slug : `${slug || 'task'}-${digestOf(text)}`;
}

/** The same, numbered if need be, so that it differs from all of `ids` in more than letter case. */
export function freeTaskId(text: string, ids: string[], longest?: number): string {
  const [taken, first] = [new Set(ids.map((id) => id.toLowerCase())), taskIdFrom(text, longest)];
  let id = first;
  for (let number = 2; taken.has(id); number += 1) id = `${first}-${number}`;
  return id;
}

/** Keeps the end, which tells a task from its siblings. */
export function shortenedId(id: string, most: number): string {
  if (id.length <= most) return id;
  const digest = digestOf(id);
  return `${digest}-${id.slice(digest.length + 1 - most)}`;
}

function digestOf(text: string): string {
  let hash = 0;
  for (const character of text) hash = (hash * 131 + (character.codePointAt(0) ?? 0)) % 0xfffffd;
  return hash.toString(16).padStart(6, '0');
}
