import { LizaError, validationError } from '../engine/errors.js';
import { readMarkdown } from '../markdown.js';
import { cleanText } from '../tickets/rich-text.js';
import { taskIdFrom } from './task-id.js';

const BOX = /^(?:(?:[-*+•–—]|\d+[.)])\s*|(?=\[[ xX]\]\s))\[\s?([xX✓]?)\s?\]\s*(?![(:])(.*)$/s;
const BULLET = /^(?:[-*+•]|\d+[.)])\s/;

interface ChecklistTask {
  id: string;
  desc: string;
  done: string;
}

interface Item {
  isDone: boolean;
  lines: string[];
  criteria: string[];
}

const depthOf = (line: string): number => line.replaceAll('\t', '    ').search(/\S/);

/** As YAML, a line such as `- [ ] Do it` is an error, so no other list is taken for one. */
export const isChecklist = (text: string, file: string): boolean =>
  /\.(md|markdown)$/i.test(file) || /^[-*+] \[[ xX]\] +[^\s#]/m.test(text);

function itemsIn(text: string, file: string): Item[] {
  const items: Item[] = [];
  let item: Item | undefined;
  let depth = 0;
  // Of the criterion on the line before, which a deeper line carries on.
  let criterionDepth = Infinity;
  // They come with text copied from a web page, and would break a command that a task quotes.
  const { lines, endsInCode } = readMarkdown(cleanText(text).replaceAll('\u00A0', ' '));
  for (const [at, { shown: line, isCode }] of lines.entries()) {
    const words = line.trim();
    const fault = (problem: string): LizaError => validationError(`${file}:${at + 1}: ${problem}`);
    const [, mark, said] = (!isCode && BOX.exec(words)) || [];
    const isInside = item && (!words || depthOf(line) > depth + 1);
    if (said === '') throw fault('this box has no text. Say what is to be done, or delete it.');
    if (item && said === undefined && !isCode && depthOf(line) > criterionDepth) {
      item.criteria.push(`${item.criteria.pop()} ${words}`);
      continue;
    }
    criterionDepth = isInside && said ? depthOf(line) : Infinity;
    if (item && isInside) {
      if (said === undefined)
        item.lines.push(line.slice(Math.min(depth + 2, Math.max(0, line.search(/\S/)))));
      else item.criteria.push(said);
    } else if (said !== undefined) {
      depth = depthOf(line);
      items.push((item = { isDone: Boolean(mark), lines: [said], criteria: [] }));
    } else if (item && BULLET.test(words)) {
      throw fault(
        'this item has no box. Start it with "- [ ]" if it is a task, or indent it if it belongs to the one above.',
      );
    } else if (item?.lines.at(-1) && !/^(#|```|~~~|[-=*_]{3})/.test(words)) item.lines.push(words);
    else item = undefined;
  }
  if (endsInCode) throw validationError(`${file} has a code block that never ends. Close it.`);
  return items;
}

/** Each open box is a task. The boxes under it are its criteria, and other text there describes it. */
export function tasksOfChecklist(text: string, file: string): ChecklistTask[] {
  const uses = new Map<string, number>();
  function freeId(first: string): string {
    const use = (uses.get(first) ?? 0) + 1;
    uses.set(first, use);
    return use === 1 ? first : freeId(`${first}-${use}`);
  }
  const tasks = itemsIn(text, file).flatMap(({ isDone, lines, criteria }) => {
    // Ticked ones count, so that ticking one changes no other's id.
    const id = freeId(taskIdFrom(lines[0] ?? ''));
    const desc = lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trim();
    const done = criteria.map((one) => `- ${one}`).join('\n') || desc;
    return isDone ? [] : { id, desc, done };
  });
  if (tasks.length) return tasks;
  throw validationError(
    `${file} has no open task. Write each as "- [ ] What to do", outside any code block.`,
  );
}
