import type { ReactNode } from 'react';
import { eventRow } from '../view/words.js';
import { List, type Part } from './list.js';

export function Feed(props: Part & { name: 'Activity' | 'Alerts' }): ReactNode {
  return (
    <List
      {...props}
      title={props.name}
      ifEmpty="Nothing yet."
      draw={({ event }) => (event ? [eventRow(event)] : [])}
    />
  );
}
