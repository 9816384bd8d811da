import { type Document, type ErrorCode, visit, type YAMLError } from 'yaml';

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
  RESOURCE_EXHAUSTION: 'this is nested too deeply, or has too many values. Flatten or split it.',
};

/** What pasting leaves behind. The parser trips over these lines, often at a later one. */
const STRAY_LINES: [RegExp, string][] = [
  [/^<{7} /m, 'this is a git conflict marker. Resolve the conflict.'],
  [/^```/m, 'this is a Markdown code fence. Remove the fence lines.'],
  [/^[ \t]*(\/\/|\/\*)/m, 'neither JSON nor YAML has comments of this kind. Remove it.'],
  [/^[ \t]*(- )?("?[\w-]+"?:|-)?\u00A0/m, 'this line holds a no-break space. Type a plain one.'],
];

interface SyntaxFault {
  offset: number;
  message: string;
}

/** Where `text` is broken, with cause and fix. Undefined if it parsed. */
export function syntaxFault(document: Document, text: string): SyntaxFault | undefined {
  const [error] = document.errors;
  if (!error) return undefined;
  const structure = withoutBlockTexts(document, text);
  for (const [pattern, message] of STRAY_LINES) {
    const offset = structure.search(pattern);
    if (offset >= 0) return { offset, message };
  }
  const [offset] = error.pos;
  const line = text.slice(text.slice(0, offset).lastIndexOf('\n') + 1);
  // JSON may be indented with tabs.
  if (/^ *\t/.test(line) && !/^\s*[[{]/.test(text)) return { offset, message: NO_TABS };
  if (/^Missing closing .quote/.test(error.message)) {
    const message = 'a quote opens here and is never closed. Close it.';
    return { offset: startOfScalarAt(document, offset), message };
  }
  return { offset, message: EXPLANATIONS[error.code] ?? inParsersWords(error) };
}

/** With spaces for what stands under a `|` or `>`, where code and its comments are at home. */
function withoutBlockTexts(document: Document, text: string): string {
  let kept = '';
  visit(document, {
    Scalar(_, { type, range }) {
      if (!range || !type?.startsWith('BLOCK_')) return;
      kept += text.slice(kept.length, range[0]) + text.slice(range[0], range[1]).replace(/./g, ' ');
    },
  });
  return kept + text.slice(kept.length);
}

function startOfScalarAt(document: Document, offset: number): number {
  let start = offset;
  visit(document, {
    Scalar(_, { range }) {
      if (range && range[0] < offset && offset <= range[1]) start = range[0];
    },
  });
  return start;
}

function inParsersWords(error: YAMLError): string {
  // Its message can quote the input, at any length.
  const cause = error.message.replace(/\p{Cc}/gu, ' ').slice(0, 120);
  return `the syntax is broken (${cause}). Check the quotes, brackets, commas and indents here.`;
}
