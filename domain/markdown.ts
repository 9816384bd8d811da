import MarkdownIt from 'markdown-it';

export interface MarkdownLine {
  text: string;
  /** The same, less any HTML comment that starts a line. */
  shown: string;
  /** In a fenced block, or one of its fences. */
  isCode: boolean;
}

export interface Heading {
  line: number;
  level: number;
  title: string;
}

// People indent lists as they please, and code that matters here is fenced.
const parser = new MarkdownIt('commonmark').disable(['code', 'inline', 'reference']);

/** The text's lines, and what its blocks make of them. */
export function readMarkdown(source: string): {
  lines: MarkdownLine[];
  headings: Heading[];
  endsInCode: boolean;
} {
  const texts = source.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const lines = texts.map((text) => ({ text, shown: text, isCode: false }));
  // In YAML at the top, "#" and "---" make no heading.
  const [frontMatter = ''] = /^---[ \t]*\n[\w-]+:[^]*?\n---[ \t]*$/my.exec(texts.join('\n')) ?? [];
  const body = texts.fill('', 0, frontMatter ? frontMatter.split('\n').length : 0).join('\n');
  const tokens = parser.parse(`${body.replaceAll('\u00A0', ' ')}\n`, {});
  const headings: Heading[] = [];
  let endsInCode = false;
  for (const [at, { type, map, content, level, tag }] of tokens.entries()) {
    const own = map && /^(fence|html_block)$/.test(type) ? lines.slice(...map) : [];
    if (type === 'heading_open' && map && !level)
      headings.push({ line: map[0], level: Number(tag[1]), title: tokens[at + 1]?.content ?? '' });
    if (type === 'html_block' && /^\s*<!--/.test(content))
      for (const line of own) line.shown = line.text.split('-->').slice(1).join('-->');
    if (type !== 'fence') continue;
    for (const line of own) line.isCode = true;
    endsInCode ||= own.length === content.split('\n').length;
  }
  return { lines, headings, endsInCode };
}
