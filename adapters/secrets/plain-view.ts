const BREAK = 0x0a;
const BACKSLASH = 0x5c;
const ESCAPE = 0x1b;
const QUOTES = [0x22, 0x27, 0x60];
const SHOWN = Uint8Array.from({ length: 128 }, (_, code) =>
  code < 0x20 || QUOTES.includes(code) ? BREAK : code,
);
// A colour code, raw or escaped, or else an escape at any depth of JSON inside JSON.
// eslint-disable-next-line no-control-regex
const SEQUENCE = /(\x1b|\\u001[bB])\[[\d;]{0,20}[a-zA-Z]|\\u[\da-fA-F]{4}|\\[nrt]/y;
const LINE_NUMBER_OR_DIFF_SIGN = /(?<=\s)(\d{1,7}(?=\s)|\+)/g;

/**
 * The text at the same length, with quotes, escapes, colour codes and all but ASCII turned into line
 * breaks. The rules miss a token that follows a letter, as in `\n`, and would run past a string's end.
 */
export function plainView(text: string): string {
  const bytes = Buffer.allocUnsafe(text.length).fill(BREAK);
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH || code === ESCAPE) {
      SEQUENCE.lastIndex = at;
      if (SEQUENCE.test(text)) at = SEQUENCE.lastIndex - 1;
    } else if (code < SHOWN.length) {
      bytes[at] = SHOWN[code] ?? BREAK;
    }
  }
  const view = bytes.toString('latin1');
  // Agents see files with line numbers, or as diffs.
  return view.includes('PRIVATE KEY')
    ? view.replace(LINE_NUMBER_OR_DIFF_SIGN, (mark) => '\n'.repeat(mark.length))
    : view;
}
