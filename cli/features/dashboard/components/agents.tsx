import type { ReactNode } from 'react';
import { columns, span } from '../view/line.js';
import { spendOf } from '../view/words.js';
import { List, type ListPart } from './list.js';

export function Agents(props: ListPart): ReactNode {
  const { agents, extraSlots } = props.dashboard.board;
  const rows = [
    ['AGENT', 'ROLE', 'PROVIDER', 'TIME', 'SPEND', 'TASK'].map((name) => span(name, 'dim')),
    ...agents.map(({ id, role, provider = 'starting', time = '', usage, current_task }) => [
      span(id, 'strong'),
      ...[role, provider, time, usage ? spendOf(usage) : '', current_task].map((text) =>
        span(text),
      ),
    ]),
    ...extraSlots.map(({ id, role }) =>
      [id, role, '', '', '', 'a spawned slot'].map((text) => span(text, 'dim')),
    ),
  ];
  const [head, ...lines] = columns(rows, props.width >= 100 ? 28 : 16);
  return (
    <List
      {...props}
      name="Agents"
      title="Agents"
      head={head}
      ifEmpty="No agent is at work."
      draw={(_, __, at) => lines.slice(at, at + 1)}
    />
  );
}
