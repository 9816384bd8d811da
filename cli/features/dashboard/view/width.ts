import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';

// ASCII, frames and the dashboard's own signs, each one cell wide.
const NARROW = /[ -~─-╿←-↓◆◉○✓✗▸▾▏…]+/g;
// What may join the character before it, as in a keycap.
const JOINS = /[\p{M}\u200d]/u;

/** `string-width`, which is slow for all but ASCII, is asked only about the rest. Ink's bundle uses this too. */
export default function cellsOf(styled: string): number {
  const text = styled.includes('\x1b') ? stripVTControlCharacters(styled) : styled;
  const rest = text.replace(NARROW, '');
  if (!rest) return text.length;
  if (JOINS.test(rest)) return stringWidth(text);
  return text
    .split(NARROW)
    .reduce((sum, part) => sum + stringWidth(part), text.length - rest.length);
}
