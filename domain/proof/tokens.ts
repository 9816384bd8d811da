import { type Language, type Leaf, leavesOf } from './syntax.js';

/** A word, a string, a sign, or a pair of brackets with all that is between them. */
export interface Token extends Omit<Leaf, 'kind'> {
  /** A string is in double quotes however it was written. A bracket pair is its opener. */
  text: string;
  line: number;
  /** Present on the first token of a line. */
  indent?: number;
  inside?: Token[];
  /** Brackets after it only group. */
  isKeyword?: true;
}

const KEYWORD = /^(return|in|await|async|if|yield)$/;
// Elsewhere these are called, as in JavaScript's `assert(a)` and Rust's `cfg(not(test))`.
const PYTHON_KEYWORD = /^(assert|not|and|or)$/;
// Later steps recurse, so brackets nested deeper than this are read as plain signs.
const DEEPEST = 200;

const contentOf = (literal: string): string =>
  literal
    .replace(/^u?("""|'''|["'`])([^]*)\1$/, '$2')
    .replace(/\\(["'])/g, '$1')
    .replaceAll('\r\n', '\n');

function textOf({ kind }: Leaf, written: string): string {
  if (kind === 'markup') return `"${written.trim().replace(/\s+/g, ' ')}"`;
  return kind === 'string' ? `"${contentOf(written)}"` : written;
}

/** The source without its comments and layout, with each pair of brackets as one token. */
export function tokensOf(source: string, language: Language): Token[] {
  const top: Token[] = [];
  const open: Token[] = [];
  let [line, lineStart, previous] = [1, 0, { start: 0, end: 0 }];
  for (const leaf of leavesOf(source, language)) {
    const { start, end, opensBlock, startsStatement } = leaf;
    const passed = source.slice(previous.start, start).split('\n');
    line += passed.length - 1;
    if (passed.length > 1) lineStart = start - (passed.at(-1)?.length ?? 0);
    const text = textOf(leaf, source.slice(start, end));
    const token: Token = { text, start, end, line, opensBlock, startsStatement };
    if (KEYWORD.test(text) || (language === 'python' && PYTHON_KEYWORD.test(text)))
      token.isKeyword = true;
    const gap = source.slice(previous.end, start);
    if (!previous.end) token.indent = line === 1 ? 0 : start - lineStart;
    else if (gap.includes('\n') && !/^[ \t]*\\/.test(gap)) token.indent = start - lineStart;
    previous = leaf;

    const closed = /^[)\]}]$/.test(text) ? open.pop() : undefined;
    if (closed) closed.end = end;
    else (open.at(-1)?.inside ?? top).push(token);
    if (/^[([{]$/.test(text) && open.length < DEEPEST) {
      token.inside = [];
      open.push(token);
    }
  }
  return top;
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

export const isString = ({ text }: Token): boolean => text.length > 1 && text.startsWith('"');

/** Whether brackets after this token call or index it. */
export const isOperand = (token?: Token): boolean =>
  token !== undefined &&
  (token.inside !== undefined || (/^[\p{L}\p{N}_$"]/u.test(token.text) && !token.isKeyword));

export function splitAt(tokens: Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length);
}

/** One spelling for all the ways to format these tokens. `instead` may respell any of them. */
export function spell(tokens: Token[], instead?: (token: Token) => string | undefined): string {
  const words = tokens.map((token, at) => {
    const { text, inside } = token;
    const respelled = instead?.(token);
    if (respelled !== undefined) return respelled;
    const next = tokens[at + 1]?.text;
    if (text === ';' || (text === ',' && next === undefined)) return '';
    if (!inside) return next === ':' ? text.replace(/^"(\w+)"$/, '$1') : text;
    const key =
      text === '[' &&
      inside.length === 1 &&
      isOperand(tokens[at - 1]) &&
      /^"(\w+)"$/.exec(inside[0]?.text ?? '')?.[1];
    // Old JavaScript has to call a method such as `throws` so.
    if (key && next === '(') return `.${key}`;
    const onlyGroups =
      text === '(' &&
      !isOperand(tokens[at - 1]) &&
      tokens[at - 1]?.text !== '!' &&
      inside.length > 0 &&
      !inside.some((one) => one.text === ',');
    return onlyGroups ? spell(inside, instead) : `${text}${spell(inside, instead)}${CLOSERS[text]}`;
  });
  const isWordy = (letter = ''): boolean => /[\w$]/.test(letter);
  return words
    .filter(Boolean)
    .map((word, at, all) => (isWordy(word[0]) && isWordy(all[at - 1]?.at(-1)) ? ` ${word}` : word))
    .join('');
}
