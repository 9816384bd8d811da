import { Parser } from 'htmlparser2';
import { cleanText, type Block } from './rich-text.js';

const escaped = (text: string): string =>
  cleanText(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const each = (items: string[], make: (html: string) => string): string =>
  items.map((item) => make(escaped(item))).join('');

function htmlOf(block: Block): string {
  if ('heading' in block) return `<h3>${escaped(block.heading)}</h3>`;
  if ('text' in block) return `<p>${escaped(block.text).replaceAll('\n', '<br>')}</p>`;
  if ('code' in block) return `<pre><code>${escaped(block.code)}</code></pre>`;
  if ('link' in block) return `<p><a href="${escaped(block.url)}">${escaped(block.link)}</a></p>`;
  if ('list' in block) return `<ul>${each(block.list, (item) => `<li><p>${item}</p></li>`)}</ul>`;
  if ('checklist' in block) {
    const items = each(
      block.checklist,
      (item) => `<li data-type="taskItem" data-checked="false"><p>${item}</p></li>`,
    );
    return `<ul data-type="taskList">${items}</ul>`;
  }
  return `<table>${block.table.map((row) => `<tr>${each(row, (cell) => `<td>${cell}</td>`)}</tr>`).join('')}</table>`;
}

export const toHtml = (blocks: Block[]): string => blocks.map(htmlOf).join('');

const DEEPEST_LIST = 10;
const UNSEEN = ['script', 'style'];

/** As Markdown. Agents read it as it is, so nothing is escaped. */
export function fromHtml(html: string): string {
  const parts: string[] = [];
  /** For each open list, its last number if it has numbers. */
  const lists: (number | undefined)[] = [];
  let [isInCode, isUnseen, link] = [false, false, ''];

  function item(attributes: Record<string, string>): string {
    const last = lists.at(-1);
    if (last !== undefined) lists[lists.length - 1] = last + 1;
    const indent = '   '.repeat(Math.min(Math.max(0, lists.length - 1), DEEPEST_LIST));
    const isBox = attributes['data-type'] === 'taskItem' || 'data-checked' in attributes;
    return `\n${indent}${last === undefined ? '-' : `${last + 1}.`} ${isBox ? '[ ] ' : ''}`;
  }

  function opening(name: string, attributes: Record<string, string>): string {
    const { href = '', src, alt = '' } = attributes;
    isUnseen = UNSEEN.includes(name);
    if (name === 'pre') isInCode = true;
    if (name === 'ul' || name === 'ol') lists.push(name === 'ol' ? 0 : undefined);
    if (name === 'a') return (link = href) && '[';
    if (name === 'li') return item(attributes);
    if (name === 'img') return src ? `![${alt}](${src})` : '';
    if (name === 'code') return isInCode ? '' : '`';
    return name === 'pre' ? '\n```\n' : name === 'br' ? '\n' : /^h\d$/.test(name) ? '\n### ' : '';
  }

  function closing(name: string): string {
    isUnseen = false;
    if (name === 'pre') {
      isInCode = false;
      return '\n```\n\n';
    }
    if (name === 'ul' || name === 'ol') lists.pop();
    if (/^(ul|ol|p|h\d)$/.test(name)) return lists.length ? ' ' : '\n\n';
    if (name === 'a') return link && `](${link})`;
    if (name === 'code') return isInCode ? '' : '`';
    return /^t[dh]$/.test(name) ? ' | ' : name === 'tr' ? '\n' : '';
  }

  new Parser({
    onopentag: (name, attributes) => parts.push(opening(name, attributes)),
    onclosetag: (name) => parts.push(closing(name)),
    ontext: (text) => parts.push(isUnseen ? '' : text.replaceAll('\u00A0', ' ')),
  }).end(html);
  return parts
    .join('')
    .replace(/(?<! ) +$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
