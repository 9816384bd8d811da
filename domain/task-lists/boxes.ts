import { LizaError, validationError } from '../engine/errors.js';
import { type Heading, readMarkdown } from '../markdown.js';
import { cleanText } from '../tickets/rich-text.js';

const BOX =
  /^(?:(?:[-*+•–—]|\d+[.)])\s*|(?=\[[ xX]\]\s))\[\s?([xX✓~/-]?)\s?\](\\?\*(?=\s))?\s*(?![(:])(.*)$/s;
const NUMBERED = /^\d+[.)]()()\s+(.*)$/s;
const BULLET = /^(?:[-*+•]|\d+[.)])\s/;

/** An item of a Markdown list, with all that is indented under it. */
export interface Box {
  title: string;
  /** What stands between its brackets. */
  mark: string;
  isOptional: boolean;
  lines: string[];
  children: Box[];
  /** Those above it, the outermost first, without the document's title. */
  headings: string[];
}

const depthOf = (line: string): number => line.replaceAll('\t', '    ').search(/\S/);

/** As YAML, a line such as `- [ ] Do it` is an error, so no other list is taken for one. */
export const isMarkdownList = (text: string, file: string): boolean =>
  /\.(md|markdown)$/i.test(file) ||
  /^[-*+] \[[ xX]\] +[^\s#]/m.test(text) ||
  (/^ ?1[.)]\s+\S/m.test(text) && !/^\s*[-[{]/.test(text.replace(/^\s*#.*/gm, '')));

/** The list's boxes. In a list that has none, its numbered items. */
export function boxesIn(text: string, file: string): Box[] {
  // They come with text copied from a web page, and would break a command that a task quotes.
  const { lines, headings, endsInCode } = readMarkdown(cleanText(text).replaceAll('\u00A0', ' '));
  if (endsInCode) throw validationError(`${file} has a code block that never ends. Close it.`);
  const hasBoxes = lines.some(({ shown, isCode }) => !isCode && BOX.test(shown.trim()));
  const hasTitle = headings.filter(({ level }) => level === 1).length === 1;
  const headingAt = new Map(headings.map((heading) => [heading.line, heading]));
  const top: Box[] = [];
  let above: Heading[] = [];
  let open: { box: Box; depth: number }[] = [];

  for (const [at, { shown: line, isCode }] of lines.entries()) {
    const [words, depth, heading] = [line.trim(), depthOf(line), headingAt.get(at)];
    const fault = (problem: string): LizaError => validationError(`${file}:${at + 1}: ${problem}`);
    const parents = open.filter((one) => !words || depth > one.depth + 1);
    const parent = parents.at(-1);
    const item = hasBoxes ? BOX : parent ? undefined : NUMBERED;
    const [, mark = '', optional, title] = (!isCode && item?.exec(words)) || [];
    const last = open.at(-1)?.box;
    if (title === '') throw fault('this box has no text. Say what is to be done, or delete it.');
    if (title !== undefined) {
      const named = above.filter(({ level }) => level > 1 || !hasTitle).map((one) => one.title);
      const box = {
        title,
        mark,
        isOptional: Boolean(optional),
        lines: [],
        children: [],
        headings: named,
      };
      (parent?.box.children ?? top).push(box);
      open = [...parents, { box, depth }];
    } else if (parent) {
      const indent = Math.min(parent.depth + 2, Math.max(0, line.search(/\S/)));
      parent.box.lines.push(line.slice(indent).trimEnd());
    } else if (last && hasBoxes && BULLET.test(words)) {
      throw fault(
        'this item has no box. Start it with "- [ ]" if it is a task, or indent it if it belongs to the one above.',
      );
    } else if (last && last.lines.at(-1) !== '' && !/^(#|```|~~~|[-=*_]{3})/.test(words)) {
      open[0]?.box.lines.push(words);
    } else {
      open = [];
      if (heading) above = [...above.filter(({ level }) => level < heading.level), heading];
    }
  }
  return top;
}
