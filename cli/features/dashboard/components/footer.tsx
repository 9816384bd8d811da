import type { ReactNode } from 'react';
import { ACTIONS } from '../actions/index.js';
import type { Dashboard } from '../state/dashboard.js';
import { actionsFor } from '../state/keys.js';
import { span, spread, widthOf, type StyledLine } from '../view/line.js';
import { keyHints } from '../view/words.js';
import type { ListPart } from './list.js';
import { Rows } from './rows.js';

type Hints = [string, string][];

function hintsOf(dashboard: Dashboard): [some: Hints, always: Hints] {
  const { dialog, sheet, planning, detail, board, filter } = dashboard;
  if (dialog?.kind === 'confirm')
    return [
      [
        ['y', 'yes'],
        ['n', 'no'],
      ],
      [],
    ];
  if (dialog)
    return [
      [
        ['Enter', dialog.kind === 'text' ? 'send' : 'choose'],
        ['Esc', 'cancel'],
      ],
      [],
    ];
  if (sheet)
    return [
      [
        ['↑↓', 'scroll'],
        ['Esc', 'back'],
      ],
      [],
    ];
  if (planning) return [planning.hints, [['Esc', 'back']]];
  const { add, plan, pause, resume } = ACTIONS;
  const own = actionsFor(dashboard).filter(({ suits }) => suits);
  const general = detail ? [] : [board.overview.mode === 'running' ? pause : resume, add, plan];
  const hints: Hints = [...general, ...own].map(({ key, label }) => [key, label]);
  if (detail)
    return [
      [['←→', 'page'], ...hints],
      [
        ['?', 'help'],
        ['Esc', 'back'],
      ],
    ];
  const first: Hints = filter ? [['Esc', `clear the filter "${filter}"`]] : [];
  const opening: Hints = dashboard.item ? [['Enter', 'open']] : [];
  return [
    [...first, ...opening, ...hints],
    [
      ['?', 'help'],
      ['q', 'quit'],
    ],
  ];
}

export function Footer({ dashboard, width }: Omit<ListPart, 'height'>): ReactNode {
  const { message, dialog, sheet } = dashboard;
  const [some, always] = hintsOf(dashboard);
  const right = keyHints(always);
  const left: StyledLine = [span(' ')];
  for (const hint of some.map((one) => keyHints([one])))
    if (widthOf([...left, ...hint, ...right]) <= width) left.push(...hint);
  const said = message && !dialog && !sheet && [span(` ${message.text}`, message.tone)];
  return <Rows width={width} lines={[spread(said || left, right, width)]} />;
}
