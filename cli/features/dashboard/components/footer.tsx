import type { ReactNode } from 'react';
import { ACTIONS } from '../actions/index.js';
import type { Dashboard } from '../state/dashboard.js';
import { actionsFor } from '../state/keys.js';
import { span, spread, type StyledLine, widthOf } from '../view/line.js';
import { type Hints, keyHints } from '../view/words.js';
import type { ListPart } from './list.js';
import { Rows } from './rows.js';

function hintsOf(dashboard: Dashboard): [some: Hints, always?: Hints] {
  const { dialog, sheet, planning, detail, board, filter } = dashboard;
  if (dialog?.kind === 'confirm') return [{ y: 'yes', n: 'no' }];
  if (dialog) return [{ Enter: dialog.kind === 'text' ? 'send' : 'choose', Esc: 'cancel' }];
  if (sheet) return [{ '↑↓': 'scroll', Esc: 'back' }];
  if (planning) return [planning.hints, { Esc: 'back' }];

  const { add, plan, pause, resume } = ACTIONS;
  const own = actionsFor(dashboard).filter(({ suits }) => suits);
  const general = detail ? [] : [board.overview.mode === 'running' ? pause : resume, add, plan];
  const hints = Object.fromEntries([...general, ...own].map(({ key, label }) => [key, label]));
  const always: Hints = { '?': 'help', ...(detail ? { Esc: 'back' } : { q: 'quit' }) };
  if (detail) return [{ '←→': 'page', ...hints }, always];
  const clearing = filter && { Esc: `clear the filter "${filter}"` };
  return [{ ...clearing, ...(dashboard.item && { Enter: 'open' }), ...hints }, always];
}

export function Footer({ dashboard, width }: Omit<ListPart, 'height'>): ReactNode {
  const { message, dialog, sheet } = dashboard;
  const [some, always = {}] = hintsOf(dashboard);
  const right = keyHints(always);
  const left: StyledLine = [span(' ')];
  for (const hint of Object.entries(some).map(([key, label]) => keyHints({ [key]: label })))
    if (widthOf([...left, ...hint, ...right]) <= width) left.push(...hint);
  const said = message && !dialog && !sheet && [span(` ${message.text}`, message.tone)];
  return <Rows width={width} lines={[spread(said || left, right, width)]} />;
}
