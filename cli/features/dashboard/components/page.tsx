import type { ReactNode } from 'react';
import type { Pager } from '../view/pager.js';
import { inside, Panel, type PanelProps } from './panel.js';

/** A panel that wraps and scrolls its lines. */
export function Page({ pager, lines, ...panel }: PanelProps & { pager: Pager }): ReactNode {
  const { width, height } = inside(panel);
  const { rows, place } = pager.page(lines, width, height);
  return <Panel {...panel} lines={rows} foot={place} />;
}
