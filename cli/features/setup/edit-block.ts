import { createHash } from 'node:crypto';
import { LeftAlone } from './disk.js';
import { appendParagraph, cutParagraph, lineEndOf } from './edit-paragraph.js';

// The opening marker holds a digest of the text, so the block itself shows whether it was edited.
const BLOCK = /<!-- liza:begin (\w+) -->\r?\n([^]*?)<!-- liza:end -->/;

const digestOf = (body: string): string =>
  createHash('sha256').update(body.replace(/\s/g, '')).digest('hex').slice(0, 12);

export const withoutBlock = (text: string): string => text.replace(BLOCK, '');

/** Puts `body` into Liza's block of an instruction file, or with none takes the block out. */
export function editBlock(text: string, body?: string): { text: string; isEdited?: boolean } {
  const found = BLOCK.exec(text);
  if (/<!-- liza:(begin|end) /.test(withoutBlock(text))) {
    throw new LeftAlone('its liza:begin and liza:end lines are not one pair. Mend or delete them');
  }
  const block = body && `<!-- liza:begin ${digestOf(body)} -->\n${body.trim()}\n<!-- liza:end -->`;
  if (!found) return { text: block ? appendParagraph(text, block) : text };

  const [whole, digest, present = ''] = found;
  if (body && digest === digestOf(body)) return { text };
  if (digest !== digestOf(present)) return { text, isEdited: true };
  const [from, to] = [found.index, found.index + whole.length];
  if (!block) return { text: cutParagraph(text, from, to) };
  return { text: text.slice(0, from) + block.replaceAll('\n', lineEndOf(whole)) + text.slice(to) };
}
