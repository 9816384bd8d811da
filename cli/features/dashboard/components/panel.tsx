import type { ReactNode } from 'react';
import { fitted, span, widthOf, type StyledLine, type Tone } from '../view/line.js';
import { Rows, type BoxSize } from './rows.js';

export interface PanelProps extends BoxSize {
  title: StyledLine;
  lines: StyledLine[];
  /** Shown in the lower border. */
  foot?: string;
  tone?: Tone;
}

/** A frame takes two rows and four columns. */
export const inside = ({ width, height }: BoxSize): BoxSize => ({
  width: width - 4,
  height: height - 2,
});

export function Panel({ title, lines, foot, tone = 'dim', ...size }: PanelProps): ReactNode {
  const { width, height } = inside(size);
  const edge = (text: string): StyledLine => [span(text, tone)];
  const head = fitted(title, Math.min(widthOf(title), width - 1));
  const tail = foot && foot.length < width ? ` ${foot} ` : '';
  const rows = [
    [...edge('╭ '), ...head, ...edge(` ${'─'.repeat(Math.max(0, width - widthOf(head)))}╮`)],
    ...Array.from({ length: height }, (_, at) => [
      ...edge('│ '),
      ...fitted(lines[at] ?? [], width),
      ...edge(' │'),
    ]),
    edge(`╰${'─'.repeat(Math.max(0, width + 2 - tail.length))}${tail}╯`),
  ];
  return <Rows lines={rows} {...size} />;
}
