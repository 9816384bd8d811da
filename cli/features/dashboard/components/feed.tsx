import type { ReactNode } from 'react';
import { eventRow } from '../view/words.js';
import { List, type ListPart } from './list.js';

export function Feed(props: ListPart & { name: 'Activity' | 'Alerts' }): ReactNode {
  return (
    <List
      {...props}
      title={props.name}
      ifEmpty="Nothing yet."
      draw={({ event }) => (event ? [eventRow(event)] : [])}
    />
  );
}
