import type { Lesson } from './lesson.js';
import { flattened } from './terms.js';

/** The file, cut into lessons and the lines between them, so that it is written back as it was. */
export type LessonsBlock = { lines: string[]; lesson?: Lesson };

export const NEW_FILE = `# Lessons

Each item of the list is a lesson for Liza's agents. Add, edit or delete them as you like.
One with a "learned" line is Liza's own. Delete that line to make it yours.
`;

const FIELDS = ['role', 'files', 'source', 'learned', 'task', 'about'] as const;
const FIELD = new RegExp(`^\\s*(?:[-*+]\\s+)?(${FIELDS.join('|')})\\s*:(.*)$`, 'i');
const ITEM = /^(?:[-*+]|\d+[.)])\s+(?=\S)/;

export const splitFiles = (list: string): string[] =>
  list
    .split(/,(?![^{]{0,500}})/)
    .map((path) => path.trim().replace(/^`|`$/g, '').replace(/^\.\//, ''))
    .filter(Boolean);

function lessonIn([first = '', ...rest]: string[]): Lesson {
  const lesson: Lesson = { text: first.trim().replace(ITEM, ''), files: [] };
  for (const line of rest) {
    const [, name, value = ''] = FIELD.exec(line) ?? [];
    const field = FIELDS.find((known) => known === name?.toLowerCase());
    if (field === 'files') lesson.files.push(...splitFiles(value));
    else if (field === 'role') lesson.role = value.trim() || undefined;
    else if (field) lesson[field] = value.trim();
    else lesson.text = `${lesson.text} ${line.trim()}`.trim();
  }
  return lesson;
}

/** Fields stay with their item at any indent, or an agent's words would pass for a person's. */
function endOfItem(lines: string[], start: number): number {
  const depth = (line = ''): number => line.search(/\S/);
  let end = start + 1;
  for (let at = end; at < lines.length; at += 1) {
    const line = lines[at] ?? '';
    if (!line.trim()) continue;
    const isWrapped = at === end && !ITEM.test(line.trim()) && !/^\s*(#|<!--)/.test(line);
    if (depth(line) <= depth(lines[start]) && !isWrapped && !FIELD.test(line)) break;
    end = at + 1;
  }
  return end;
}

export function parseLessons(text: string): LessonsBlock[] {
  const lines = text.replace(/\n$/, '').split('\n');
  const blocks: LessonsBlock[] = [];
  const lastCloser = lines.findLastIndex((line) => line.includes('-->'));
  for (let at = 0; at < lines.length;) {
    const line = lines[at]?.trim() ?? '';
    const isItem = ITEM.test(line);
    let last = at;
    const isComment = line.startsWith('<!--') && at <= lastCloser;
    while (isComment && !lines[last]?.includes('-->')) last += 1;
    const own = lines.slice(at, isItem ? endOfItem(lines, at) : last + 1);
    blocks.push({ lines: own, lesson: isItem ? lessonIn(own) : undefined });
    at += own.length;
  }
  return blocks;
}

export function blockOf(lesson: Lesson): LessonsBlock {
  const fields = FIELDS.flatMap((name) => {
    const value = flattened((name === 'files' ? lesson.files.join(', ') : lesson[name]) ?? '');
    return value ? `  - ${name}: ${value}` : [];
  });
  // Text that begins like a field would be read as one of the lesson above.
  const text = flattened(lesson.text);
  const lines = [`- ${FIELD.test(`- ${text}`) ? text.replace(':', ' -') : text}`, ...fields];
  return { lines, lesson: lessonIn(lines) };
}

export function withBlock(blocks: LessonsBlock[], block: LessonsBlock): LessonsBlock[] {
  const last = blocks.at(-1);
  const needsGap = last && !last.lesson && last.lines.at(-1)?.trim();
  return [...blocks, ...(needsGap ? [{ lines: [''] }] : []), block];
}

export const textOf = (blocks: LessonsBlock[]): string =>
  `${blocks.flatMap(({ lines }) => lines).join('\n')}\n`;
