import { Box } from 'ink';
import type { ReactNode } from 'react';
import { TABS, type Detail } from '../state/detail.js';
import { span, spread } from '../view/line.js';
import { glyphOf, spendOf } from '../view/words.js';
import { tabsOf } from './header.js';
import { Page } from './page.js';
import { Rows, type BoxSize } from './rows.js';

export function Task({ detail, width, height }: BoxSize & { detail: Detail }): ReactNode {
  const { card, tab, lines, pager } = detail;
  const name = [span(' '), glyphOf(card), span(` ${card.id}`, 'strong'), span(`  ${card.summary}`)];
  const state = [span(`  ${card.status} ${spendOf(card.usage)} `, 'dim')];
  return (
    <Box flexDirection="column">
      <Rows width={width} lines={[spread(name, state, width)]} />
      <Page
        {...{ width, pager }}
        height={height - 1}
        title={tabsOf(TABS, tab)}
        lines={lines.length ? lines : [[span('Nothing yet.', 'dim')]]}
      />
    </Box>
  );
}
