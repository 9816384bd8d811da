import { type Heading, readMarkdown } from './markdown.js';
import { splitRef } from './spec-ref.js';
import { quoted, shown, suggestion } from './wording.js';

const MOST_TITLES = 40;

export const titlesIn = (text: string): string[] =>
  readMarkdown(text).headings.map(({ title }) => title);

/** A browser's address bar gives an anchor with its spaces and accents in percent codes. */
function decoded(anchor: string): string {
  try {
    return decodeURIComponent(anchor);
  } catch {
    return anchor.replaceAll('%20', ' ');
  }
}

const folded = (title: string): string => title.normalize('NFKC').toLowerCase();
const lettersOf = (title: string): string => folded(title).replace(/[^\p{L}\p{N}]/gu, '');
const withoutAddresses = (title: string): string => title.replace(/\]\([^()\]]*\)/g, '');

/** A heading is named as it is written, or as a link's anchor. The closest spelling counts. */
function headingNamed(headings: Heading[], name: string): Heading | undefined {
  const plain = decoded(name);
  const alike = (wanted: string, spell: (title: string) => string): Heading[] =>
    wanted ? headings.filter(({ title }) => spell(title) === wanted) : [];
  const linked = (anchor: string): Heading[] =>
    alike(lettersOf(anchor), (title) => lettersOf(withoutAddresses(title)));
  // The second heading of one title has the anchor "title-1".
  const [, stem = '', repeat] = /^(.+)-([1-9]\d?)$/.exec(plain) ?? [];
  return (
    headings.find(({ title }) => title === name) ??
    alike(folded(plain), folded)[0] ??
    headings.find(({ title }) => title.endsWith(`{#${plain}}`)) ??
    alike(lettersOf(plain), lettersOf)[0] ??
    linked(plain)[0] ??
    linked(stem)[Number(repeat)]
  );
}

/** The heading's section with its subsections. Undefined if the text has no such heading. */
export function sectionOf(text: string, heading: string): string | undefined {
  const { lines, headings } = readMarkdown(text);
  const start = headingNamed(headings, heading);
  if (!start) return undefined;
  const end = headings.find(({ line, level }) => line > start.line && level <= start.level);
  const own = lines.slice(start.line, end?.line).map((line) => line.text);
  return own.join('\n').trim();
}

/** What a task with this reference is planned from. A heading that is not there means the whole. */
export function partOf(text: string, ref: string): string {
  const { heading } = splitRef(ref);
  return (heading && sectionOf(text, heading)) ?? text;
}

/** Why agents would not be given what the person means by this reference. */
export function doubtAbout(text: string, ref: string): string | undefined {
  const { file = '', heading } = splitRef(ref);
  if (text.includes('\uFFFD'))
    return `${shown(file)} is not UTF-8 text, so agents lose its accents. Save it as UTF-8.`;
  if (!heading || sectionOf(text, heading) !== undefined) return undefined;
  const titles = titlesIn(text).slice(0, MOST_TITLES);
  const hint = titles.length ? ` ${suggestion(heading, titles)}` : '';
  return `${shown(file)} has no heading ${quoted(heading)}, so agents get the whole file.${hint}`;
}

/** What a part says, whatever its line ends, wrapping and ticked boxes. */
export const wordingOf = (part: string): string =>
  part
    .replace(/\[[xX]\]/g, '[ ]')
    .replace(/\s+/g, ' ')
    .trim();
