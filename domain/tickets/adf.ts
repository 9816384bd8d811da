import { isMapping } from '../yaml/values.js';
import { cleanText, type Block } from './rich-text.js';

/** A node of the Atlassian Document Format. */
export interface AdfNode {
  type: string;
  version?: 1;
  text?: string;
  attrs?: Record<string, unknown>;
  marks?: AdfNode[];
  content?: AdfNode[];
}

const DEEPEST = 50;

// An empty text node is invalid.
const words = (text: string): AdfNode[] =>
  cleanText(text) ? [{ type: 'text', text: cleanText(text) }] : [];
const lines = (text: string): AdfNode[] =>
  cleanText(text)
    .split('\n')
    .flatMap((line, at) => [...(at ? [{ type: 'hardBreak' }] : []), ...words(line)]);
const paragraph = (text: string): AdfNode => ({ type: 'paragraph', content: lines(text) });

function nodeOf(block: Block, at: number): AdfNode {
  if ('heading' in block)
    return { type: 'heading', attrs: { level: 3 }, content: words(block.heading) };
  if ('text' in block) return paragraph(block.text);
  if ('code' in block) return { type: 'codeBlock', content: words(block.code) };
  if ('link' in block) {
    const marks = [{ type: 'link', attrs: { href: block.url } }];
    return { type: 'paragraph', content: words(block.link).map((node) => ({ ...node, marks })) };
  }
  if ('list' in block)
    return {
      type: 'bulletList',
      content: block.list.map((item) => ({ type: 'listItem', content: [paragraph(item)] })),
    };
  if ('checklist' in block) {
    const content = block.checklist.map((item, index) => ({
      ...{ type: 'taskItem', attrs: { localId: `${at}-${index}`, state: 'TODO' } },
      content: words(item),
    }));
    return { type: 'taskList', attrs: { localId: `${at}` }, content };
  }
  const rows = block.table.map((cells, index) => ({
    type: 'tableRow',
    content: cells.map((cell) => ({
      type: index ? 'tableCell' : 'tableHeader',
      content: [paragraph(cell)],
    })),
  }));
  return { type: 'table', content: rows };
}

export const toAdf = (blocks: Block[]): AdfNode => ({
  type: 'doc',
  version: 1,
  // A list or a table with nothing in it is invalid.
  content: blocks
    .map(nodeOf)
    .filter(({ type, content }) => content?.length || !/List$|^table$/.test(type)),
});

const nodesIn = (list: unknown): Record<string, unknown>[] =>
  Array.isArray(list) ? list.filter(isMapping) : [];

const attribute = (from: unknown, ...names: string[]): string =>
  names.map((name) => isMapping(from) && from[name]).find((one) => typeof one === 'string') ?? '';

/** As Markdown. A kind of node that is not known gives its text, and a malformed part nothing. */
export function fromAdf(node: unknown, depth = 0): string {
  if (!isMapping(node)) return '';
  const [type, text, marks] = [
    attribute(node, 'type'),
    attribute(node, 'text'),
    nodesIn(node.marks),
  ];
  const parts = depth < DEEPEST ? nodesIn(node.content).map((one) => fromAdf(one, depth + 1)) : [];
  const item = (mark: string, body: string): string => mark + body.replace(/\n+/g, '\n  ');
  switch (type) {
    case 'text': {
      const href = attribute(marks.find((mark) => mark.type === 'link')?.attrs, 'href');
      if (marks.some((mark) => mark.type === 'code')) return `\`${text}\``;
      return href && href !== text ? `[${text}](${href})` : text;
    }
    case 'hardBreak':
      return '\n';
    case 'paragraph':
      return parts.join('');
    case 'heading':
      return `### ${parts.join('')}`;
    case 'codeBlock':
      return `\`\`\`\n${parts.join('')}\n\`\`\``;
    case 'listItem':
      return item('- ', parts.join('\n'));
    case 'taskItem':
      return item('- [ ] ', parts.join(''));
    case 'tableRow':
      return `| ${parts.join(' | ').replace(/\n+/g, ' ')} |`;
    default:
      return (
        parts.join(/List$|^table$/.test(type) ? '\n' : '\n\n') ||
        attribute(node.attrs, 'text', 'url')
      );
  }
}
