import {
  Composer,
  type CST,
  Document,
  Lexer,
  type LineCounter,
  Parser,
  YAMLParseError,
} from 'yaml';

// Well past what `valueOf` allows, which counts exactly but only once all has been parsed.
const GIVE_UP_AT_DEPTH = 200;
// Each takes hundreds of bytes to parse. The longest task list that is allowed has fewer.
const MOST_LEXEMES = 2_000_000;

/** As the library's `parseDocument`, which would work through megabytes of brackets to the end. */
export function parseYaml(text: string, lines: LineCounter): Document {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  let lexemes = 0;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length <= GIVE_UP_AT_DEPTH && ++lexemes <= MOST_LEXEMES) continue;
    const { offset } = parser;
    const errors = [new YAMLParseError([offset, offset], 'RESOURCE_EXHAUSTION', '')];
    return Object.assign(new Document(), { errors });
  }
  tokens.push(...parser.end());
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  const [first, second] = composer.compose(tokens, true, text.length);
  if (second) {
    first?.errors.push(new YAMLParseError([second.range[0], second.range[1]], 'MULTIPLE_DOCS', ''));
  }
  return first ?? new Document();
}
