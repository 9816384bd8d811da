import type { ReactNode } from 'react';
import { listSome } from '../../../../domain/engine/text.js';
import type { Branch } from '../view/graph.js';
import { span, type StyledLine } from '../view/line.js';
import { glyphOf } from '../view/words.js';
import { List, type ListPart } from './list.js';

const draw = ({ stem, card, others }: Branch): StyledLine => [
  ...[span(stem, 'dim'), glyphOf(card), span(` ${card.id}`, 'strong')],
  span(others.length ? ` (also after ${listSome(others, 3)})` : '', 'warn'),
  span(`  ${card.summary}`, 'dim'),
];

export function Graph(props: ListPart): ReactNode {
  return (
    <List
      {...props}
      name="Graph"
      title="Tasks, under what they wait for"
      ifEmpty="No tasks."
      draw={({ branch }) => (branch ? [draw(branch)] : [])}
    />
  );
}
