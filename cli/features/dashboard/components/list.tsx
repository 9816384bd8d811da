import type { ReactNode } from 'react';
import type { Dashboard } from '../state/dashboard.js';
import type { Item, ListName } from '../state/selection.js';
import { fitted, inverted, span, windowStart, type StyledLine, type Tone } from '../view/line.js';
import { inside, Panel } from './panel.js';
import type { BoxSize } from './rows.js';

export interface ListPart extends BoxSize {
  dashboard: Dashboard;
}

interface ListProps extends ListPart {
  name: ListName;
  title: string;
  /** Only the items in sight are drawn, so a list may be of any length. */
  draw: (item: Item, width: number, index: number) => StyledLine[];
  rowsEach?: number;
  head?: StyledLine;
  ifEmpty?: string;
  tone?: Tone;
}

export function List({
  dashboard,
  name,
  title,
  draw,
  rowsEach = 1,
  head,
  ifEmpty = '',
  tone,
  ...size
}: ListProps): ReactNode {
  const { lists, selection } = dashboard;
  const items = lists[name];
  const { width, height } = inside(size);
  const index = selection.list === name ? selection.index : -1;
  const room = Math.max(1, Math.floor((height - (head ? 1 : 0)) / rowsEach));
  const start = windowStart(index, items.length, room);
  const lines = items.slice(start, start + room).flatMap((item, at) => {
    const rows = draw(item, width, start + at);
    return Array.from({ length: rowsEach }, (_, row) =>
      !row && start + at === index ? inverted(fitted(rows[0] ?? [], width)) : (rows[row] ?? []),
    );
  });
  return (
    <Panel
      {...size}
      title={[
        span(title, tone ?? 'strong'),
        span(items.length ? ` ${items.length}` : '', tone ?? 'dim'),
      ]}
      lines={items.length ? [...(head ? [head] : []), ...lines] : [[span(ifEmpty, 'dim')]]}
      foot={items.length > room ? `${start + 1}-${start + room}` : undefined}
      tone={tone ?? (index >= 0 && items.length ? 'accent' : undefined)}
    />
  );
}
