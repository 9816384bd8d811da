import type { Statement } from './statements.js';

export const CONDITION = /^(if|elif|else|for|while|switch|match|except)\b/;
export const CAUGHT = 'try';
export const DEFERRED = 'function';

const CATCHES_ASSERTIONS = /^except(\{|.*\b((Base)?Exception|AssertionError)\b)/;
// In Java a failed assertion is no Exception.
const CATCHES_ALL = /catch(?!\((final )?([\w.]*Exception\|?)+ \w+\))/;
const LOOP_NAMES = /^for\b[^"]*?\b(range|of|in)\b/;
const COUNTS_UP = /^for[ (](?:let |var |int )?(\w+):?=0 ?\1<([\w.]+) \1\+\+\)?/;
const EXIT = /^(?:if\b.*?)?\b(return|continue|break)(?: Ok\(\(\)\))?$|^(return)\b/;

/** What decides whether a failure in one of a statement's blocks counts. `head` is its text. */
export function guardOf(
  { shape }: Statement,
  head: string,
  block: number,
  next?: Statement,
): string | undefined {
  if (/^try\b/.test(shape)) {
    if (block > 0) return block === 1 && shape.includes('catch') ? 'catch' : undefined;
    return CATCHES_ALL.test(shape) || CATCHES_ASSERTIONS.test(next?.shape ?? '')
      ? CAUGHT
      : undefined;
  }
  if (/^(async )?with\b/.test(shape)) return /suppress|raises/i.test(shape) ? head : undefined;
  if (/^finally\b|^(unsafe)?\{\}$/.test(shape)) return undefined;
  if (!CONDITION.test(shape)) return DEFERRED;
  // What a loop runs over matters, and what it calls each item does not.
  if (COUNTS_UP.test(head)) return head.replace(COUNTS_UP, 'for $2');
  if (LOOP_NAMES.test(shape)) return head.replace(LOOP_NAMES, 'for');
  // Without the branches after this one, so that a new `else` changes nothing.
  return head
    .replace(/\{\}$/, '')
    .split(/\{\}else\b/, block + 1)
    .join(' else');
}

/** The word with which this statement leaves its function or loop, if it does. */
export const exitOf = ({ shape }: Statement): string | undefined =>
  EXIT.exec(shape)?.slice(1).find(Boolean);
