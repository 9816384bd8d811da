import type { Language } from './syntax.js';
import { isString, spell, splitAt, type Token, tokensOf } from './tokens.js';

export interface Statement {
  tokens: Token[];
  /** Spelled with every block left empty. */
  text: string;
  /** The same with every string left empty too, so that quoted code is not taken for code. */
  shape: string;
  /** Its decorators or attributes. */
  tags: Token[][];
  blocks: Block[];
  line: number;
  start: number;
  end: number;
}

interface Block {
  brace: Token;
  body: Statement[];
}

const PYTHON_COMPOUND = /^(if|elif|else|for|while|try|except|finally|with|def|class|async)$/;
// In tokens. Without a bound, a table of many rows would take quadratic time.
const LONGEST_HEAD = 60;
const CARRIES_ON = /^([.?:,+*/&|<>={-]|!=|else$)/;
const CONTROL = /^(if|for|while|match|loop|impl)$/;

function isBlock(tokens: Token[], at: number, language: Language): boolean {
  const [before, brace, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (brace?.text !== '{') return false;
  if (language === 'python') return brace.line === 0;
  if (language !== 'rust' || brace.opensBlock) return Boolean(brace.opensBlock);
  // To the parser, the code inside a macro's call is only tokens.
  if ((!after || after.text === 'else') && CONTROL.test(tokens[0]?.text ?? '')) return true;
  const head = tokens.slice(Math.max(0, at - LONGEST_HEAD), at);
  return !/^[A-Z]/.test(before?.text ?? '') || head.some(({ text }) => text === 'fn');
}

function blocksIn(tokens: Token[], language: Language): Block[] {
  return tokens.flatMap((brace, at) => {
    if (!brace.inside) return [];
    if (!isBlock(tokens, at, language)) return blocksIn(brace.inside, language);
    return { brace, body: parse(brace.inside, language) };
  });
}

/** Gives Python the braces that its indentation stands for. They are on line 0. */
function withBraces(tokens: Token[]): Token[][] {
  const lines: Token[][] = [];
  for (const token of tokens) {
    const outer = lines.at(-1)?.[0]?.indent;
    const isNext = token.indent !== undefined && token.indent <= (outer ?? Infinity);
    if (isNext || !lines.length) lines.push([]);
    lines.at(-1)?.push(token);
  }
  return lines.flatMap((line) => {
    const colon = line.findIndex(({ text }) => text === ':');
    const [first, last] = [line[colon + 1], line.at(-1)];
    const isCompound = PYTHON_COMPOUND.test(line[0]?.text ?? '') || first?.indent !== undefined;
    if (colon < 0 || !first || !last || !isCompound) return splitAt(line, ';');
    const inside = line.slice(colon + 1);
    const brace = { text: '{', start: first.start, end: last.end, line: 0, inside };
    return [[...line.slice(0, colon), brace]];
  });
}

function endsBefore(next: Token, current: Token[], language: Language): boolean {
  if (language !== 'rust') return Boolean(next.startsStatement);
  const last = current.at(-1)?.text;
  if (current[0]?.text === '#') return last === '[';
  return next.text === ';' || (last === '{' && !CARRIES_ON.test(next.text));
}

function split(tokens: Token[], language: Language): Token[][] {
  if (language === 'python') return withBraces(tokens);
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (endsBefore(token, parts.at(-1) ?? [], language)) parts.push([]);
    if (token.text !== ';') parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length);
}

function parse(all: Token[], language: Language): Statement[] {
  const statements: Statement[] = [];
  let tags: Token[][] = [];
  for (const tokens of split(all, language)) {
    const [first, second] = tokens;
    if (!first || (language === 'python' && !second && isString(first))) continue;
    const isTag =
      language === 'rust'
        ? first.text === '#' && second?.text === '['
        : (language === 'python' || language === 'java') && first.text === '@';
    if (isTag) {
      tags.push(tokens);
      continue;
    }
    const blocks = blocksIn(tokens, language);
    const braces = new Set(blocks.map(({ brace }) => brace));
    const emptied = (token: Token): string | undefined => (braces.has(token) ? '{}' : undefined);
    statements.push({
      tokens,
      text: spell(tokens, emptied),
      shape: spell(tokens, (token) => (isString(token) ? '""' : emptied(token))),
      tags,
      blocks,
      line: first.line,
      start: (tags[0]?.[0] ?? first).start,
      end: (tokens.at(-1) ?? first).end,
    });
    tags = [];
  }
  return statements;
}

// Several gates read both versions of a file, and a large one takes half a second.
const parsed = new Map<string, Statement[]>();
const MOST_KEPT = 16;

export function statementsOf(source: string, language: Language): Statement[] {
  const key = `${language} ${source}`;
  const statements = parsed.get(key) ?? parse(tokensOf(source, language), language);
  if (parsed.size >= MOST_KEPT) parsed.clear();
  parsed.set(key, statements);
  return statements;
}

export const childrenOf = ({ blocks }: Statement): Statement[] =>
  blocks.flatMap(({ body }) => body);

export const flatten = (statements: Statement[]): Statement[] =>
  statements.flatMap((statement) => [statement, ...flatten(childrenOf(statement))]);

export const tagsOf = ({ tags }: Statement): string[] => tags.map((tag) => spell(tag));

/** The same for any two texts that differ only in comments, docstrings and layout. */
export const essenceOf = (statements: Statement[]): string =>
  statements
    .map((statement) => {
      const bodies = statement.blocks.map(({ body }) => `{${essenceOf(body)}}`);
      return [...tagsOf(statement), statement.text, ...bodies].join('');
    })
    .join(';');
