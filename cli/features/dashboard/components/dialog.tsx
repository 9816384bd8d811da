import type { ReactNode } from 'react';
import type { Dialog } from '../input/dialog.js';
import {
  fitted,
  inverted,
  linesOf,
  span,
  windowStart,
  wrapped,
  type StyledLine,
} from '../view/line.js';
import { Panel } from './panel.js';
import type { BoxSize } from './rows.js';

const CURSOR = '▏';
const IN_SIGHT = 1500;

/** At most `most` rows, with the cursor among them. */
export function fieldRows(
  { value, cursor }: { value: string; cursor: number },
  width: number,
  most: number,
): StyledLine[] {
  const text =
    value.slice(Math.max(0, cursor - IN_SIGHT), cursor) +
    CURSOR +
    value.slice(cursor, cursor + IN_SIGHT);
  const rows = wrapped([span('> ', 'accent'), span(text.replaceAll('\n', ' ↵ '))], width);
  const at = rows.findIndex((row) => row.at(-1)?.text.includes(CURSOR));
  return rows.slice(windowStart(at, rows.length, most)).slice(0, most);
}

export function dialogRows(dialog: Dialog, { width, height }: BoxSize): StyledLine[] {
  const most = Math.max(1, Math.floor(height / 3));
  const note = dialog.note
    ? linesOf(dialog.note)
        .flatMap((line) => wrapped(line, width))
        .slice(0, most)
    : [];
  if (dialog.kind === 'confirm') return note;
  if (dialog.kind === 'text') return [...note, ...fieldRows(dialog, width, most)];
  const { options, index } = dialog;
  const rows = options.map((text, at) =>
    at === index ? inverted(fitted([span(text)], width)) : [span(text)],
  );
  return [...note, ...rows.slice(windowStart(index, rows.length, most)).slice(0, most)];
}

export function DialogBox({
  title,
  lines,
  width,
}: {
  title: string;
  lines: StyledLine[];
  width: number;
}): ReactNode {
  return (
    <Panel
      title={[span(title, 'strong')]}
      tone="accent"
      {...{ lines, width }}
      height={lines.length + 2}
    />
  );
}
