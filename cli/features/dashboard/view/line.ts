import wrapAnsi from 'wrap-ansi';
import { printable } from '../../../output/terminal.js';
import cellsOf from './width.js';

export type Tone = 'good' | 'bad' | 'warn' | 'accent' | 'dim' | 'strong';

export interface Span {
  text: string;
  tone?: Tone;
  isInverse?: boolean;
}

export type StyledLine = Span[];

// No terminal is wider, and measuring is dear.
const LONGEST = 4000;

export const span = (text: string, tone?: Tone): Span => ({ text, tone });

export const linesOf = (text: string, tone?: Tone): StyledLine[] =>
  text.split(/\r?\n/).map((line) => [span(line, tone)]);

/** All text passes here on its way to the screen, so none can move the cursor or set the title. */
const harmless = (text: string): string =>
  printable(text.slice(0, LONGEST))
    .replaceAll('\t', '    ')
    .replace(/\r?\n|\r/g, ' ');

export const widthOf = (line: StyledLine): number =>
  line.reduce((sum, { text }) => sum + cellsOf(harmless(text)), 0);

const letters = new Intl.Segmenter();

function cut(text: string, width: number): string {
  if (/^[ -~]*$/.test(text)) return text.slice(0, width);
  let [kept, room] = ['', width];
  for (const { segment } of letters.segment(text)) {
    room -= cellsOf(segment);
    if (room < 0) break;
    kept += segment;
  }
  return kept;
}

/** Exactly `width` cells wide. */
export function fitted(line: StyledLine, width: number): StyledLine {
  const isLong = widthOf(line) > width;
  let room = Math.max(0, isLong ? width - 1 : width);
  const spans: StyledLine = [];
  for (const one of line) {
    const whole = harmless(one.text);
    const text = isLong ? cut(whole, room) : whole;
    room -= cellsOf(text);
    spans.push({ ...one, text });
    if (text !== whole) break;
  }
  const { isInverse } = spans.at(-1) ?? {};
  return [...spans, { text: (isLong && width > 0 ? '…' : '') + ' '.repeat(room), isInverse }];
}

/** `left` gives way if both do not fit. */
export const spread = (left: StyledLine, right: StyledLine, width: number): StyledLine => [
  ...fitted(left, Math.max(0, width - widthOf(right))),
  ...right,
];

export const inverted = (line: StyledLine): StyledLine =>
  line.map(({ text }) => ({ text, isInverse: true }));

const wraps = new WeakMap<StyledLine, { width: number; rows: StyledLine[] }>();

/** The last span runs on over as many rows as it needs, under where it began. */
export function wrapped(line: StyledLine, width: number): StyledLine[] {
  const known = wraps.get(line);
  if (known?.width === width) return known.rows;
  const [head, last] = [line.slice(0, -1), line.at(-1)];
  const margin = widthOf(head);
  const rows =
    !last || margin > width / 2 || widthOf(line) <= width
      ? [line]
      : wrapAnsi(harmless(last.text), width - margin, { hard: true, trim: false })
          .split('\n')
          .map((text, at) => [
            ...(at ? [span(' '.repeat(margin))] : head),
            { ...last, text: at ? text.replace(/^ /, '') : text },
          ]);
  wraps.set(line, { width, rows });
  return rows;
}

/** Each column is as wide as its widest cell, up to `most`. The last takes what is left. */
export function columns(rows: Span[][], most = 28): StyledLine[] {
  const widths = (rows[0] ?? []).map((_, at) =>
    Math.min(most, Math.max(...rows.map((row) => widthOf(row.slice(at, at + 1))))),
  );
  return rows.map((row) =>
    row.flatMap((cell, at) =>
      at === row.length - 1 ? [cell] : [...fitted([cell], widths[at] ?? 0), span('  ')],
    ),
  );
}

/** The first of `size` items to show, so that the one at `index` is among them. */
export const windowStart = (index: number, total: number, size: number): number =>
  Math.max(0, Math.min(index - Math.floor(size / 2), total - size));
