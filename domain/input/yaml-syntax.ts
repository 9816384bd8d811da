import type { ErrorCode, YAMLError } from 'yaml';

const NO_TABS = 'a tab indents this line. Indent with spaces.';
const QUOTE = 'Put the whole value in quotes.';
const ALIGN = 'Line it up with its neighbours, and write each entry as "key: value".';

const EXPLANATIONS: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: NO_TABS,
  MULTIPLE_DOCS: 'a second YAML document starts here. Remove the "---" line.',
  BLOCK_AS_IMPLICIT_KEY:
    'a value holds ": ", or the next line is indented too far. Quote the value, or mend the indent.',
  MULTILINE_IMPLICIT_KEY: `this line has no ": " after its key, or is out of line. ${ALIGN}`,
  BAD_SCALAR_START: `a value starts with a character that YAML reserves. ${QUOTE}`,
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts an escape. Write it twice.',
  RESOURCE_EXHAUSTION: 'this is nested too deeply. Flatten it.',
};

/** Cause and fix for what the parser refused in `text`. */
export function explainSyntax(error: YAMLError, text: string): string {
  if (/^<{7} /m.test(text)) return 'the file holds git conflict markers. Resolve the conflict.';
  const explanation = EXPLANATIONS[error.code];
  if (explanation) return explanation;
  // The parser's message can quote the input, at any length.
  const cause = error.message.replace(/\p{Cc}/gu, ' ').slice(0, 120);
  return `the syntax is broken (${cause}). Check the quotes, brackets, commas and indents here.`;
}
