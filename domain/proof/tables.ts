import type { Statement } from './statements.js';
import type { Language } from './syntax.js';
import { isOperand, spell, splitAt, type Token } from './tokens.js';

const HAS_TABLE =
  /^for\b|\.(each|for|forEach)\(|^@.*(parametrize|expand|Source\()|^[\w ]+(:[^=]*)?=/;
const TAKES_TABLE = /^(for|each|parametrize|expand|\w+Source)$/;

/** A list of cases, as opposed to a call's arguments, an index, a type or a pattern. */
function isTable(tokens: Token[], at: number, language: Language): boolean {
  const { text, inside = [] } = tokens[at] ?? {};
  const before = tokens[at - 1]?.text ?? '';
  if (language === 'go') {
    const isCollection = tokens.slice(0, at).some((token) => token.text === '[');
    return text === '{' && isCollection && !/^(struct|interface)$/.test(before);
  }
  if (language === 'java') return text === '{';
  // Rust's [u8; 3] is a type, or one value many times.
  if (inside.some((token) => token.text === ';')) return false;
  const isList = text === '[' || (language === 'python' && splitAt(inside, ',').length > 1);
  const isValue = before === 'of' || !isOperand(tokens[at - 1]);
  return isList && isValue;
}

function tablesIn(tokens: Token[], language: Language, isOutermost = true): Token[] {
  return tokens.flatMap((token, at) => {
    if (!token.inside) return [];
    if (isTable(tokens, at, language)) return token;
    const isTaken = isOutermost && TAKES_TABLE.test(tokens[at - 1]?.text ?? '');
    return isTaken ? tablesIn(token.inside, language, false) : [];
  });
}

/** The rows of a statement's tables, and its text without them, which a new row leaves as it is. */
export function rowsOf(
  statement: Statement,
  language: Language,
): { rows: Token[][]; rest: string } {
  const { tags, tokens, shape, blocks } = statement;
  const braces = new Set(blocks.map(({ brace }) => brace));
  const tables = [
    ...tags.filter((tag) => HAS_TABLE.test(spell(tag))),
    ...(HAS_TABLE.test(shape) ? [tokens] : []),
  ]
    .flatMap((holder) => tablesIn(holder, language))
    .filter((table) => !braces.has(table));
  const emptied = new Set([...tables, ...braces]);
  const cases = tags.filter((tag) => /^#\[(test_)?case\(/.test(spell(tag)));
  return {
    rows: [...tables.flatMap(({ inside = [] }) => splitAt(inside, ',')), ...cases],
    rest: spell(tokens, (token) => (emptied.has(token) ? '{}' : undefined)),
  };
}
