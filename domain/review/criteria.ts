import { readMarkdown } from '../markdown.js';

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[[\sxX]\]\s+(\S.*)$/s;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[[\sxX]\]\s+)?(\S.*)$/s;

function split(text: string, item: RegExp): { items: string[]; prose: string } {
  const items: string[] = [];
  const prose: string[] = [];
  let inItem = false;
  for (const { text: line, isCode } of readMarkdown(text).lines) {
    const found = isCode ? undefined : item.exec(line)?.[1];
    inItem = found !== undefined || (inItem && /^\s+\S/.test(line));
    if (found !== undefined) items.push(found.trim());
    else if (inItem) items.push(`${items.pop()} ${line.trim()}`);
    else prose.push(line);
  }
  return { items, prose: prose.join('\n').trim() };
}

/** Such as "## API" or "All of these hold:". It claims nothing of its own. */
const onlyLeadsIn = (line: string): boolean =>
  /^(#+\s|$)/.test(line) || (/:[*_]{0,2}$/.test(line) && !/[.;!?]\s/.test(line));

/** What a reviewer answers one by one: `done_when` or its list items, and any `- [ ]` items. */
export function criteriaOf(description: string, doneWhen: string): string[] {
  // A task given as one text has no criteria of its own, and its plain lists are only description.
  const isOneText = description === doneWhen;
  const { items, prose } = split(doneWhen, isOneText ? CHECKBOX : LIST_ITEM);
  const saysNothing = prose.split('\n').every((line) => onlyLeadsIn(line.trim()));
  const isHeading = items.length > 0 && (isOneText || saysNothing);
  const own = isHeading ? items : [prose, ...items];
  return [...new Set([...own, ...split(description, CHECKBOX).items])];
}

export const checklistOf = (text: string): string[] => split(text, CHECKBOX).items;

export const listIn = (text: string): string[] => split(text, LIST_ITEM).items;
