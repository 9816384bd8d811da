// The runner reads specs too, and cannot afford to load a Markdown library.

interface Heading {
  line: number;
  level: number;
  title: string;
}

/** A reference such as `docs/plan.md#Storage`. A URL has no file. */
export function splitRef(ref: string): { file?: string; heading?: string } {
  if (/^\w+:\/\//.test(ref)) return {};
  const [file = '', ...rest] = ref.split('#');
  return { file: file.trim().replace(/^(\.\/)+/, ''), heading: rest.join('#').trim() || undefined };
}

const linesOf = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);

function headingsIn(lines: string[]): Heading[] {
  const headings: Heading[] = [];
  let fence: string | undefined;
  for (const [line, text] of lines.entries()) {
    const mark = /^ {0,3}(`{3,}|~{3,})/.exec(text)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    if (fence || mark) continue;
    const [, hashes, title = ''] = /^ {0,3}(#{1,6})[ \t](.*)/.exec(text) ?? [];
    const underline = /^ {0,3}(=|-)\1+\s*$/.exec(lines[line + 1] ?? '')?.[1];
    if (hashes) headings.push({ line, level: hashes.length, title: title.trim() });
    else if (underline && /^[^\s>*-]/.test(text) && !lines[line - 1]?.trim())
      headings.push({ line, level: underline === '=' ? 1 : 2, title: text.trim() });
  }
  return headings;
}

export const titlesIn = (text: string): string[] =>
  headingsIn(linesOf(text)).map(({ title }) => title);

/** So that a heading can be named as it is written, or as a link's anchor. */
const lettersOf = (title: string): string =>
  title
    .normalize()
    .toLowerCase()
    .replace(/%20|[^\p{L}\p{N}]/gu, '');

/** The heading's section with its subsections. Undefined if the text has no such heading. */
export function sectionOf(text: string, heading: string): string | undefined {
  const lines = linesOf(text);
  const headings = headingsIn(lines);
  const start =
    headings.find(({ title }) => title === heading) ??
    headings.find(({ title }) => lettersOf(title) === lettersOf(heading));
  if (!start) return undefined;
  const end = headings.find(({ line, level }) => line > start.line && level <= start.level);
  return lines.slice(start.line, end?.line).join('\n').trim();
}

/** What a task with this reference is planned from. A heading that is not there means the whole. */
export function partOf(text: string, ref: string): string {
  const { heading } = splitRef(ref);
  return (heading && sectionOf(text, heading)) ?? text;
}

/** What a part says, whatever its line ends, wrapping and ticked boxes. */
export const wordingOf = (part: string): string =>
  part
    .replace(/\[[xX]\]/g, '[ ]')
    .replace(/\s+/g, ' ')
    .trim();
